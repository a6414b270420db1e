#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/GetObjectTaggingRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <fmt/format.h>

#include <charconv>

#include "base/path.h"
#include "storage/remote_reader.h"
#include "storage/s3/sdk.h"

namespace recolumn::s3 {
namespace {

// The SDK holds a whole reply in memory.
constexpr size_t kLongestGet = size_t{8} << 20;

Attributes AttributesOf(const model::HeadObjectResult& head) {
  Attributes attributes{
      .encryption = {model::ServerSideEncryptionMapper::GetNameForServerSideEncryption(
                         head.GetServerSideEncryption()),
                     head.GetSSEKMSKeyId(), head.GetBucketKeyEnabled()},
      .storage_class = model::StorageClassMapper::GetNameForStorageClass(head.GetStorageClass()),
      .headers = {{"cache-control", head.GetCacheControl()},
                  {"content-disposition", head.GetContentDisposition()},
                  {"content-encoding", head.GetContentEncoding()},
                  {"content-language", head.GetContentLanguage()},
                  {"content-type", head.GetContentType()},
                  {"expires", head.GetExpiresString()}}};
  std::erase_if(attributes.headers, [](const auto& header) { return header.second.empty(); });
  for (const auto& [name, value] : head.GetMetadata()) {
    attributes.headers["x-amz-meta-" + name] = value;
  }
  return attributes;
}

// A policy that allows listing only some prefixes makes S3 deny what it would call missing.
Result<bool> IsKnownToBeMissing(const std::string& path) {
  RC_ASSIGN(const auto below, FirstKeys(path + '/', 1));
  RC_ASSIGN(const auto first, FirstKeys(path, 1));
  if (first) return !std::ranges::contains(*first, path);
  return below.has_value();
}

bool ReadBody(model::GetObjectResult& reply, std::span<char> out) {
  return reply.GetContentLength() == std::ssize(out) &&
         reply.GetBody().read(out.data(), std::ssize(out)).gcount() == std::ssize(out);
}

// From "bytes 10-19/20". A reply without that header holds the whole object.
int64_t ObjectSizeOf(const model::GetObjectResult& reply) {
  const std::string_view total = NameOf(reply.GetContentRange());
  int64_t size = reply.GetContentLength();
  std::from_chars(total.data(), total.data() + total.size(), size);
  return size;
}

Status GetPiece(const FileEntry& file, int64_t offset, std::span<char> out) {
  auto request = ObjectRequest<model::GetObjectRequest>(file.path);
  request.SetRange(fmt::format("bytes={}-{}", offset, offset + std::ssize(out) - 1));
  request.SetIfMatch(Quoted(file.version.tag));
  auto outcome = Send(&Client::GetObject, request);
  if (!outcome.IsSuccess()) {
    const int status = StatusOf(outcome.GetError());
    if (status == 404 || status == 412 || status == 416) return ChangedWhileRead(file.path);
    return Failure(outcome.GetError(), "s3:GetObject", file.path);
  }
  model::GetObjectResult& reply = outcome.GetResult();
  // Not every store looks at the condition.
  if (VersionOf(ObjectSizeOf(reply), {}, reply.GetETag()) != file.version) {
    return ChangedWhileRead(file.path);
  }
  if (!ReadBody(reply, out)) return std::unexpected(IncompleteReply("s3:GetObject", file.path));
  return {};
}

Status SendDelete(model::DeleteObjectRequest& request, std::string_view action,
                  const std::string& path) {
  const auto outcome = Send(&Client::DeleteObject, request);
  if (outcome.IsSuccess() || StatusOf(outcome.GetError()) == 404) return {};
  return Failure(outcome.GetError(), action, path);
}

}  // namespace

Result<std::optional<Object>> Head(const std::string& path) {
  auto request = ObjectRequest<model::HeadObjectRequest>(path);
  const auto outcome = Send(&Client::HeadObject, request);
  if (!outcome.IsSuccess()) {
    if (StatusOf(outcome.GetError()) == 404) return std::nullopt;
    // The reply to a listing also says what a HEAD's cannot, such as that a token has expired.
    if (StatusOf(outcome.GetError()) == 400 || StatusOf(outcome.GetError()) == 403) {
      RC_ASSIGN(const bool missing, IsKnownToBeMissing(path));
      if (missing) return std::nullopt;
    }
    return Failure(outcome.GetError(), "s3:GetObject", path);
  }
  const model::HeadObjectResult& head = outcome.GetResult();
  Object object{
      {.path = path,
       .version = VersionOf(head.GetContentLength(), head.GetLastModified(), head.GetETag()),
       .volume = VolumeOf(path)},
      AttributesOf(head)};
  object.info.archived = IsArchiveClass(object.attributes.storage_class) ||
                         head.GetArchiveStatus() != model::ArchiveStatus::NOT_SET;
  return object;
}

Result<std::string> GetTags(const std::string& path) {
  auto request = ObjectRequest<model::GetObjectTaggingRequest>(path);
  const auto outcome = Send(&Client::GetObjectTagging, request);
  if (!outcome.IsSuccess()) {
    if (StatusOf(outcome.GetError()) == 501) return "";  // The store has no tags.
    return Failure(outcome.GetError(), "s3:GetObjectTagging", path);
  }
  using Aws::Utils::StringUtils;
  std::string tags;
  for (const model::Tag& tag : outcome.GetResult().GetTagSet()) {
    tags += fmt::format("{}{}={}", tags.empty() ? "" : "&",
                        StringUtils::URLEncode(tag.GetKey().c_str()),
                        StringUtils::URLEncode(tag.GetValue().c_str()));
  }
  return tags;
}

Result<Tail> GetTail(const std::string& path, int64_t length) {
  auto request = ObjectRequest<model::GetObjectRequest>(path);
  request.SetRange(fmt::format("bytes=-{}", length));
  auto outcome = Send(&Client::GetObject, request);
  // Some stores answer so for an empty object.
  if (!outcome.IsSuccess() && StatusOf(outcome.GetError()) == 416) {
    RC_ASSIGN(const auto object, Head(path));
    if (object) return Tail{object->info.version};
  }
  if (!outcome.IsSuccess()) return Failure(outcome.GetError(), "s3:GetObject", path);
  model::GetObjectResult& reply = outcome.GetResult();
  Tail tail{VersionOf(ObjectSizeOf(reply), reply.GetLastModified(), reply.GetETag())};
  tail.bytes.resize(std::min(length, tail.version.size));
  if (tail.version.tag.empty() || !ReadBody(reply, tail.bytes)) {
    return std::unexpected(IncompleteReply("s3:GetObject", path));
  }
  return tail;
}

Status GetRange(const FileEntry& file, int64_t offset, std::span<char> out) {
  for (size_t done = 0; done < out.size(); done += kLongestGet) {
    RC_TRY(
        GetPiece(file, offset + done, out.subspan(done, std::min(kLongestGet, out.size() - done))));
  }
  return {};
}

std::expected<FileVersion, WriteFailure> Put(const std::string& path, std::string_view content,
                                             const Attributes& attributes,
                                             const Condition& condition) {
  auto request = ObjectRequest<model::PutObjectRequest>(path);
  SetContent(request, content);
  SetAttributes(request, attributes);
  SetCondition(request, condition);
  bool repeated = false;
  const auto outcome = Send(&Client::PutObject, request, &repeated);
  if (!outcome.IsSuccess()) return FailedWrite(outcome.GetError(), repeated, path);
  const std::string& tag = outcome.GetResult().GetETag();
  if (tag.empty())
    return std::unexpected(WriteFailure{IncompleteReply("s3:PutObject", path), true});
  return VersionOf(std::ssize(content), Aws::Utils::DateTime::Now(), tag);
}

std::expected<void, WriteFailure> Copy(const Object& from, const std::string& to) {
  auto request = ObjectRequest<model::CopyObjectRequest>(to);
  request.SetCopySource(CopySourceOf(from.info.path));
  request.SetCopySourceIfMatch(Quoted(from.info.version.tag));
  request.SetIfNoneMatch("*");
  // S3 copies the rest by itself.
  SetAttributes(request, {from.attributes.encryption, from.attributes.storage_class});
  bool repeated = false;
  const auto outcome = Send(&Client::CopyObject, request, &repeated);
  if (!outcome.IsSuccess()) return FailedWrite(outcome.GetError(), repeated, to);
  if (outcome.GetResult().GetCopyObjectResultDetails().GetETag().empty()) {
    return std::unexpected(WriteFailure{IncompleteReply("s3:PutObject", to), true});
  }
  return {};
}

Status Delete(const std::string& path, const std::string& tag) {
  auto request = ObjectRequest<model::DeleteObjectRequest>(path);
  if (!tag.empty()) request.SetIfMatch(Quoted(tag));
  return SendDelete(request, "s3:DeleteObject", path);
}

Status DeleteVersion(const OldVersion& version) {
  auto request = ObjectRequest<model::DeleteObjectRequest>(version.file.path);
  request.SetVersionId(version.id);
  return SendDelete(request, "s3:DeleteObjectVersion", version.file.path);
}

}  // namespace recolumn::s3
