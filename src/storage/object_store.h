// What an object store offers in place of links and renames.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "model/file_description.h"
#include "storage/storage.h"

namespace recolumn {

/// An upload that no reader sees, and that is billed until it is completed or aborted.
struct Upload {
  std::string path;
  std::string id;
  int64_t started_ns = 0;
  int64_t size = 0;
  std::vector<std::string> parts;  // Their ETags. Listed uploads have none.
};

/// What a versioned bucket still holds of an object that was replaced or removed.
struct OldVersion {
  FileEntry file;
  std::string id;
};

/// Every call is safe from any thread.
class ObjectStore {
 public:
  virtual ~ObjectStore() = default;

  /// Visits the objects at any depth below the folder, with no request for each folder between. The
  /// only folders visited are those that have a marker object.
  virtual Status ListBelow(const std::string& folder,
                           const std::function<Status(PathInfo)>& visit) = 0;
  /// Whether anything lies below. False too if the user may not list it.
  virtual Result<bool> ShowsFolder(const std::string& folder) = 0;

  /// What this process writes below the folder from now on, unless it is made like another object,
  /// gets the encryption key of `object`.
  virtual Status EncryptLike(const std::string& folder, const std::string& object) = 0;

  /// Copies on the server, with the source's encryption key, storage class, tags and metadata.
  /// kConflict if the source no longer has that version. A failure leaves no upload.
  virtual Result<Upload> PrepareCopy(const FileEntry& from, const std::string& to) = 0;
  /// Shows the object, if what is there has the version that it `replaces`, or nothing is there and
  /// it replaces none. Otherwise kConflict, which may also be the echo of a reply that was lost.
  virtual Result<FileVersion> Complete(const Upload& upload,
                                       const std::optional<FileVersion>& replaces) = 0;
  /// One that is gone already is no failure.
  virtual Status Abort(const Upload& upload) = 0;
  /// Everybody's, at any depth below the folder.
  virtual Result<std::vector<Upload>> ListUploads(const std::string& folder) = 0;

  /// kConflict if the object has another version. A missing one is no failure.
  virtual Status RemoveIf(const FileEntry& file) = 0;
  /// Fails if removing objects from the folder is not permitted. Removes none.
  virtual Status TryRemoving(const std::string& folder) = 0;

  /// At any depth below the folder. Delete markers hold no data, and are left out.
  virtual Result<std::vector<OldVersion>> ListOldVersions(const std::string& folder) = 0;
  virtual Status Purge(std::span<const OldVersion> versions) = 0;

  /// Whether writing or removing this object sends an event notification. The bucket's settings are
  /// read once.
  virtual Result<bool> Notifies(const std::string& path) = 0;
};

}  // namespace recolumn
