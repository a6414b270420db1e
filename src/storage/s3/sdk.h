// What the files that make S3's requests share. Slow to compile: include it nowhere else.
#pragma once

#include <aws/s3/S3Client.h>

#include <atomic>
#include <spanstream>
#include <string>
#include <string_view>

#include "storage/aws.h"
#include "storage/s3/requests.h"
#include "storage/uri.h"

namespace recolumn::s3 {

namespace model = Aws::S3::Model;
using Client = Aws::S3::S3Client;
using aws::StatusOf;

/// Starts the SDK, which must happen before any of its types is made.
const Client& ClientFor(const std::string& bucket);
bool HasCustomEndpoint();
/// If `error` says that the bucket is not in the region of `asked`, ClientFor is right from now on.
bool LearnRegion(const std::string& bucket, const Client& asked, const aws::SdkError& error);

template <typename Request>
Request BucketRequest(const std::string& path) {
  const std::string bucket = SplitUri(path).authority;
  ClientFor(bucket);
  Request request;
  request.SetBucket(bucket);
  return request;
}

template <typename Request>
Request ObjectRequest(const std::string& path) {
  auto request = BucketRequest<Request>(path);
  request.SetKey(SplitUri(path).path);
  return request;
}

/// `repeated` is set if the request was sent more than once, so that an earlier try may have
/// happened unseen.
template <typename Request, typename Outcome>
Outcome Send(Outcome (Client::*call)(const Request&) const, Request& request,
             bool* repeated = nullptr) {
  request.SetRequestRetryHandler([repeated](const Aws::AmazonWebServiceRequest&) {
    if (repeated != nullptr) *repeated = true;
  });
  for (bool moved = false;; moved = true) {
    const Client& client = ClientFor(request.GetBucket());

    Outcome outcome = (client.*call)(request);
    if (outcome.IsSuccess() || moved ||
        !LearnRegion(request.GetBucket(), client, outcome.GetError())) {
      return outcome;
    }
    if (const auto body = request.GetBody()) {
      body->clear();
      body->seekg(0);
    }
  }
}

std::unexpected<Error> Failure(const aws::SdkError& error, std::string_view action,
                               const std::string& path);
std::unexpected<WriteFailure> FailedWrite(const aws::SdkError& error, bool repeated,
                                          const std::string& path);
/// For a success that lacks what was asked for, as when a proxy cuts a reply short.
Error IncompleteReply(std::string_view action, const std::string& path);

/// An ETag has quotes in requests and replies, and none in a FileVersion.
std::string Quoted(const std::string& tag);
FileVersion VersionOf(int64_t size, const Aws::Utils::DateTime& modified, const std::string& tag);
int64_t NanosecondsOf(const Aws::Utils::DateTime& time);
bool IsArchiveClass(std::string_view storage_class);
std::string CopySourceOf(const std::string& path);
/// The path of a key in a listing of `prefix`.
std::string ListedPath(const std::string& prefix, const std::string& key,
                       model::EncodingType encoding);
std::string ListedKey(const std::string& key, model::EncodingType encoding);

std::string ContentMd5(std::iostream& body);
void SetAttributes(Aws::AmazonWebServiceRequest& request, const Attributes& attributes);

/// `bytes` must outlive the request. The server checks them against their digest.
template <typename Request>
void SetContent(Request& request, std::string_view bytes) {
  const std::span content(const_cast<char*>(bytes.data()), bytes.size());
  const auto body = std::make_shared<std::spanstream>(content, std::ios::in);
  request.SetContentMD5(ContentMd5(*body));
  request.SetContentLength(std::ssize(bytes));
  request.SetBody(body);
}

template <typename Request>
void SetCondition(Request& request, const Condition& condition) {
  if (condition.absent) request.SetIfNoneMatch("*");
  if (!condition.tag.empty()) request.SetIfMatch(Quoted(condition.tag));
}

}  // namespace recolumn::s3
