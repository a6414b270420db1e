#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "storage/object_store.h"
#include "storage/s3/requests.h"

namespace recolumn::s3 {

/// Some stores pass over conditions, MinIO for one when deleting, so each conditional call looks
/// first as well.
class Objects final : public ObjectStore {
 public:
  Status ListBelow(const std::string& folder,
                   const std::function<Status(PathInfo)>& visit) override;
  Result<bool> ShowsFolder(const std::string& folder) override;
  Status EncryptLike(const std::string& folder, const std::string& object) override;
  Result<Upload> PrepareCopy(const FileEntry& from, const std::string& to) override;
  Result<FileVersion> Complete(const Upload& upload,
                               const std::optional<FileVersion>& replaces) override;
  Status Abort(const Upload& upload) override;
  Result<std::vector<Upload>> ListUploads(const std::string& folder) override;
  Status RemoveIf(const FileEntry& file) override;
  Status TryRemoving(const std::string& folder) override;
  Result<std::vector<OldVersion>> ListOldVersions(const std::string& folder) override;
  Status Purge(std::span<const OldVersion> versions) override;
  Result<bool> Notifies(const std::string& path) override;

  /// For a new object at `path`. `like` may be empty.
  Result<Attributes> AttributesFor(const std::string& path, const std::string& like);
  /// These two are Storage's.
  Status Clone(const std::string& from, const std::string& to);
  Result<FileVersion> WriteIf(const std::string& path, std::string_view content,
                              const std::optional<FileVersion>& expected);

 private:
  std::mutex mutex_;
  std::map<std::string, Encryption> encryption_of_folder_;
  std::map<std::string, std::vector<EventFilter>> events_of_bucket_;
};

}  // namespace recolumn::s3
