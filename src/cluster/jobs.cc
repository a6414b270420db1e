#include "cluster/jobs.h"

#include "storage/folders.h"

namespace recolumn::cluster {

std::unexpected<Error> UnseenByExecutors(const std::string& path) {
  return FailAt(ErrorKind::kRefused, path,
                "Spark's executors do not see this path as the driver does",
                "use S3, HDFS or a file system that all of them mount, or leave out --spark");
}

Status ConfirmChanged(Storage& storage, const FileEntry& file) {
  RC_ASSIGN(const bool is_unchanged, HasVersion(storage, file.path, file.version));
  return is_unchanged ? UnseenByExecutors(file.path) : Status();
}

Result<FileVersion> Adopt(Storage& storage, const FileEntry& attempt, const std::string& path) {
  RC_ASSIGN(const bool is_there, HasVersion(storage, attempt.path, attempt.version));
  if (!is_there) return UnseenByExecutors(attempt.path);
  if (storage.ObjectsAt(path) == nullptr) {
    RC_TRY(storage.Move(attempt.path, path));
    return attempt.version;
  }
  RC_TRY(storage.Clone(attempt.path, path));
  RC_TRY(storage.Remove(attempt.path));
  RC_ASSIGN(const auto copy, storage.Open(path));
  return copy->entry().version;
}

}  // namespace recolumn::cluster
