#include "storage/s3/objects.h"

#include <algorithm>

#include "base/path.h"
#include "base/worker_pool.h"
#include "storage/remote_reader.h"
#include "storage/s3/writer.h"
#include "storage/uri.h"

namespace recolumn::s3 {
namespace {

// Beyond this, parts that are copied side by side are quicker.
constexpr int64_t kLargestPlainCopy = int64_t{128} << 20;
constexpr int kDeletionsAtOnce = 32;

Result<Object> Existing(const std::string& path) {
  RC_ASSIGN(auto object, Head(path));
  if (!object) return FailAt(ErrorKind::kNotFound, path, "there is no such object");
  return *std::move(object);
}

Result<Attributes> WithTags(Object object) {
  RC_ASSIGN(object.attributes.tags, GetTags(object.info.path));
  return std::move(object.attributes);
}

std::unexpected<Error> Overtaken(const std::string& path) {
  return FailAt(ErrorKind::kConflict, path, "another writer has changed this object");
}

std::optional<FileVersion> VersionOf(const std::optional<Object>& object) {
  return object.transform([](const Object& found) { return found.info.version; });
}

Condition ConditionFor(const std::optional<FileVersion>& expected) {
  return expected ? Condition{.tag = expected->tag} : Condition{.absent = true};
}

// S3 answers "not found" when the object to replace, or the upload, is gone.
std::unexpected<Error> ConditionalFailure(Error error) {
  if (error.kind == ErrorKind::kNotFound) error.kind = ErrorKind::kConflict;
  return std::unexpected(std::move(error));
}

// The version of the object, if it holds just this.
Result<std::optional<FileVersion>> VersionHolding(const std::string& path,
                                                  std::string_view content) {
  auto tail = GetTail(path, std::ssize(content) + 1);
  if (!tail && tail.error().kind == ErrorKind::kNotFound) return std::nullopt;
  RC_TRY(tail);
  return tail->bytes == content ? std::optional(tail->version) : std::nullopt;
}

}  // namespace

Status Objects::ListBelow(const std::string& folder, const std::function<Status(PathInfo)>& visit) {
  return ListKeys(folder + '/', true, [&](PathInfo info) {
    if (info.kind == PathInfo::Kind::kFolder) info.path.pop_back();
    return info.path == folder ? Status() : visit(std::move(info));
  });
}

Result<bool> Objects::ShowsFolder(const std::string& folder) {
  RC_ASSIGN(const auto first, FirstKeys(folder + '/', 1));
  return first && !first->empty();
}

Status Objects::EncryptLike(const std::string& folder, const std::string& object) {
  RC_ASSIGN(Object found, Existing(object));
  const std::scoped_lock lock(mutex_);
  encryption_of_folder_[folder] = std::move(found.attributes.encryption);
  return {};
}

Result<Attributes> Objects::AttributesFor(const std::string& path, const std::string& like) {
  if (!like.empty()) {
    RC_ASSIGN(Object object, Existing(like));
    return WithTags(std::move(object));
  }
  const std::scoped_lock lock(mutex_);
  Attributes attributes{.headers = {{"content-type", "application/octet-stream"}}};
  for (const auto& [folder, encryption] : encryption_of_folder_) {
    if (IsWithin(path, folder)) attributes.encryption = encryption;
  }
  return attributes;
}

Result<Upload> Objects::PrepareCopy(const FileEntry& from, const std::string& to) {
  RC_ASSIGN(auto source, Head(from.path));
  if (VersionOf(source) != from.version) return ChangedWhileRead(from.path);
  RC_ASSIGN(Attributes attributes, WithTags(*std::move(source)));
  return UploadCopy(from, to, std::move(attributes));
}

Result<FileVersion> Objects::Complete(const Upload& upload,
                                      const std::optional<FileVersion>& replaces) {
  RC_ASSIGN(const auto there, Head(upload.path));
  if (VersionOf(there) != replaces) return Overtaken(upload.path);
  auto completed = CompleteUpload(upload, ConditionFor(replaces));
  if (!completed) return ConditionalFailure(std::move(completed).error().error);
  return *std::move(completed);
}

Status Objects::Clone(const std::string& from, const std::string& to) {
  RC_ASSIGN(const Object source, Existing(from));
  if (source.info.version.size > kLargestPlainCopy) {
    RC_ASSIGN(const Upload upload, PrepareCopy({from, source.info.version}, to));
    return CompleteOwn(upload, {.absent = true});
  }
  const auto copied = Copy(source, to);
  if (copied) return {};
  if (copied.error().unsure) {
    RC_ASSIGN(const auto there, Head(to));
    if (there && there->info.version.size == source.info.version.size) return {};
  }
  return std::unexpected(copied.error().error);
}

Result<FileVersion> Objects::WriteIf(const std::string& path, std::string_view content,
                                     const std::optional<FileVersion>& expected) {
  RC_ASSIGN(const auto there, Head(path));
  if (VersionOf(there) != expected) return Overtaken(path);
  RC_ASSIGN(Attributes attributes, AttributesFor(path, ""));
  if (there && attributes.encryption.algorithm.empty()) {
    attributes.encryption = there->attributes.encryption;
  }
  auto put = Put(path, content, attributes, ConditionFor(expected));
  if (put) return *std::move(put);
  if (put.error().unsure) {
    RC_ASSIGN(const auto written, VersionHolding(path, content));
    if (written) return *written;
  }
  return ConditionalFailure(std::move(put).error().error);
}

Status Objects::Abort(const Upload& upload) { return AbortUpload(upload); }

Result<std::vector<Upload>> Objects::ListUploads(const std::string& folder) {
  return s3::ListUploads(folder + '/');
}

Status Objects::RemoveIf(const FileEntry& file) {
  RC_ASSIGN(const auto there, Head(file.path));
  if (!there) return {};
  if (there->info.version != file.version) return Overtaken(file.path);
  return Delete(file.path, file.version.tag);
}

// Nothing has this name. The condition spares a versioned bucket a delete marker.
Status Objects::TryRemoving(const std::string& folder) {
  const Status removed = Delete(JoinPath(folder, ".recolumn-probe"), "0");
  return !removed && removed.error().kind == ErrorKind::kConflict ? Status() : removed;
}

Result<std::vector<OldVersion>> Objects::ListOldVersions(const std::string& folder) {
  return s3::ListOldVersions(folder + '/');
}

Status Objects::Purge(std::span<const OldVersion> versions) {
  WorkerPool pool(std::clamp<int64_t>(std::ssize(versions), 1, kDeletionsAtOnce));
  return pool.ForEach(versions.size(), [&](size_t i) { return DeleteVersion(versions[i]); });
}

Result<bool> Objects::Notifies(const std::string& path) {
  const UriParts object = SplitUri(path);
  const std::scoped_lock lock(mutex_);
  if (!events_of_bucket_.contains(object.authority)) {
    RC_ASSIGN(events_of_bucket_[object.authority], GetEventFilters(path));
  }
  return std::ranges::any_of(events_of_bucket_[object.authority], [&](const EventFilter& filter) {
    return object.path.starts_with(filter.prefix) && object.path.ends_with(filter.suffix);
  });
}

}  // namespace recolumn::s3
