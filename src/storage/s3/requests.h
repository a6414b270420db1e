// S3's calls, without the SDK's types. Paths are "s3://bucket/key". Every call is safe from any
// thread.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/object_store.h"
#include "storage/storage.h"

namespace recolumn::s3 {

struct Encryption {
  std::string algorithm;  // Empty for the bucket's default.
  std::string key;
  bool bucket_key = false;
};

/// What an object is given when it is made.
struct Attributes {
  Encryption encryption;
  std::string storage_class;
  std::map<std::string, std::string> headers;  // Its metadata, its content type and the like.
  std::string tags;                            // As a query string.
};

struct Object {
  PathInfo info;
  Attributes attributes;  // Without the tags.
};

/// Of a write. With neither member set, the write replaces whatever is there.
struct Condition {
  bool absent = false;
  std::string tag;
};

/// A failed write, and whether it may have happened all the same.
struct WriteFailure {
  Error error;
  bool unsure = false;
};

// Objects.

/// Empty if there is none.
Result<std::optional<Object>> Head(const std::string& path);
Result<std::string> GetTags(const std::string& path);

struct Tail {
  FileVersion version;
  std::string bytes;
};
/// kRefused if the object is archived.
Result<Tail> GetTail(const std::string& path, int64_t length);
Status GetRange(const FileEntry& file, int64_t offset, std::span<char> out);

std::expected<FileVersion, WriteFailure> Put(const std::string& path, std::string_view content,
                                             const Attributes& attributes,
                                             const Condition& condition);
/// With the source's attributes, to where nothing is.
std::expected<void, WriteFailure> Copy(const Object& from, const std::string& to);
/// `tag` may be empty.
Status Delete(const std::string& path, const std::string& tag);
Status DeleteVersion(const OldVersion& version);

// Uploads.

/// A failure leaves no upload.
Result<Upload> StartUpload(const std::string& path, const Attributes& attributes);
/// Parts are numbered from 1. Both give the part's ETag.
Result<std::string> SendPart(const Upload& upload, int number, std::string_view bytes);
Result<std::string> CopyPart(const Upload& upload, int number, const FileEntry& source,
                             int64_t offset, int64_t length);
std::expected<FileVersion, WriteFailure> CompleteUpload(const Upload& upload,
                                                        const Condition& condition);
Status AbortUpload(const Upload& upload);
Result<std::vector<Upload>> ListUploads(const std::string& prefix);

// Buckets. A prefix is a path that may end in a slash.

/// A folder's path, marker or not, ends in its slash here.
Status ListKeys(const std::string& prefix, bool recursive,
                const std::function<Status(PathInfo)>& visit);
/// The first `most` paths. Empty if the user may not list the prefix.
Result<std::optional<std::vector<std::string>>> FirstKeys(const std::string& prefix, int most);
Result<std::vector<OldVersion>> ListOldVersions(const std::string& prefix);

/// The keys whose writing or removal sends an event.
struct EventFilter {
  std::string prefix;
  std::string suffix;
};
Result<std::vector<EventFilter>> GetEventFilters(const std::string& path);

}  // namespace recolumn::s3
