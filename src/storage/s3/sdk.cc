#include "storage/s3/sdk.h"

#include <aws/core/utils/HashingUtils.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "storage/environment.h"

namespace recolumn::s3 {
namespace {

struct Clients {
  const Aws::Client::ClientConfiguration configuration = aws::ConfigurationFor("S3");
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<Client>> by_region;
  std::map<std::string, std::string> region_of_bucket;  // Where it is not the user's own.
};

Clients& AllClients() {
  static Remembered<Clients> clients;
  return clients.Get([] { return Clients(); });
}

const Client& ClientIn(Clients& clients, const std::string& region) {
  auto& client = clients.by_region[region];
  if (client) return *client;
  // A store of one's own seldom has a DNS name for each bucket.
  const bool bucket_in_host = clients.configuration.endpointOverride.empty();
  Aws::S3::S3ClientConfiguration configuration(
      clients.configuration, Aws::Client::AWSAuthV4Signer::PayloadSigningPolicy::Never,
      bucket_in_host);
  configuration.region = region;
  // Uploads carry Content-MD5 instead, which every store knows and copied parts can go without.
  configuration.checksumConfig.requestChecksumCalculation =
      Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  configuration.checksumConfig.responseChecksumValidation =
      Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  client = std::make_unique<Client>(aws::Credentials(), nullptr, configuration);
  return *client;
}

}  // namespace

const Client& ClientFor(const std::string& bucket) {
  Clients& clients = AllClients();
  const std::scoped_lock lock(clients.mutex);
  const auto known = clients.region_of_bucket.find(bucket);
  return ClientIn(clients, known == clients.region_of_bucket.end() ? clients.configuration.region
                                                                   : known->second);
}

bool HasCustomEndpoint() { return !AllClients().configuration.endpointOverride.empty(); }

bool LearnRegion(const std::string& bucket, const Client& asked, const aws::SdkError& error) {
  const auto named = error.GetResponseHeaders().find("x-amz-bucket-region");
  if (named == error.GetResponseHeaders().end() || named->second.empty() || StatusOf(error) > 403) {
    return false;
  }
  Clients& clients = AllClients();
  const std::scoped_lock lock(clients.mutex);
  clients.region_of_bucket[bucket] = named->second;
  return &ClientIn(clients, named->second) != &asked;
}

std::unexpected<Error> Failure(const aws::SdkError& error, std::string_view action,
                               const std::string& path) {
  if (error.GetExceptionName() == "NoSuchBucket") {
    return FailAt(ErrorKind::kStorage, path, "there is no such bucket",
                  "check its name, and AWS_ENDPOINT_URL if it is not on AWS");
  }
  if (error.GetExceptionName() == "InvalidObjectState") {
    return FailAt(ErrorKind::kRefused, path, "the object is archived",
                  "restore it, and copy it to a storage class that can be read");
  }
  return std::unexpected(aws::Translate(error, action, path));
}

std::unexpected<WriteFailure> FailedWrite(const aws::SdkError& error, bool repeated,
                                          const std::string& path) {
  Error failure = Failure(error, "s3:PutObject", path).error();
  // If a connection closes with no reply, curl sends the request again and tells nobody.
  const bool may_be_echo =
      failure.kind == ErrorKind::kConflict || failure.kind == ErrorKind::kNotFound;
  return std::unexpected(
      WriteFailure{std::move(failure), repeated || may_be_echo || aws::MayHaveTakenEffect(error)});
}

Error IncompleteReply(std::string_view action, const std::string& path) {
  return {ErrorKind::kStorage, fmt::format("the reply to {} is incomplete", action), path};
}

std::string Quoted(const std::string& tag) { return '"' + tag + '"'; }

int64_t NanosecondsOf(const Aws::Utils::DateTime& time) { return time.Millis() * 1'000'000; }

FileVersion VersionOf(int64_t size, const Aws::Utils::DateTime& modified, const std::string& tag) {
  FileVersion version{size, NanosecondsOf(modified), tag};
  std::erase(version.tag, '"');
  return version;
}

// Even while restored: what is made like such an object could not be read back.
bool IsArchiveClass(std::string_view storage_class) {
  return storage_class == "GLACIER" || storage_class == "DEEP_ARCHIVE";
}

std::string CopySourceOf(const std::string& path) {
  const auto [bucket, key] = SplitUri(path);
  return bucket + '/' + key;
}

std::string ListedKey(const std::string& key, model::EncodingType encoding) {
  return encoding == model::EncodingType::url ? Aws::Utils::StringUtils::URLDecode(key.c_str())
                                              : key;
}

std::string ListedPath(const std::string& prefix, const std::string& key,
                       model::EncodingType encoding) {
  return fmt::format("s3://{}/{}", SplitUri(prefix).authority, ListedKey(key, encoding));
}

std::string ContentMd5(std::iostream& body) {
  using Aws::Utils::HashingUtils;
  return HashingUtils::Base64Encode(HashingUtils::CalculateMD5(body));
}

void SetAttributes(Aws::AmazonWebServiceRequest& request, const Attributes& attributes) {
  const auto set = [&](const char* name, const std::string& value) {
    if (!value.empty()) request.SetAdditionalCustomHeaderValue(name, value);
  };
  const Encryption& encryption = attributes.encryption;
  set("x-amz-server-side-encryption", encryption.algorithm);
  set("x-amz-server-side-encryption-aws-kms-key-id", encryption.key);
  set("x-amz-server-side-encryption-bucket-key-enabled", encryption.bucket_key ? "true" : "");
  set("x-amz-storage-class", attributes.storage_class);
  set("x-amz-tagging", attributes.tags);
  for (const auto& [name, value] : attributes.headers) {
    request.SetAdditionalCustomHeaderValue(name, value);
  }
}

}  // namespace recolumn::s3
