#include "storage/hdfs/hdfs_storage.h"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "base/path.h"
#include "storage/hdfs/files.h"
#include "storage/hdfs/webhdfs.h"
#include "storage/uri.h"

namespace recolumn {
namespace {

using hdfs::FileStatus;
using hdfs::FindStatus;
using hdfs::GetStatus;

Result<std::optional<FileStatus>> StatusOfModel(const std::string& like) {
  if (like.empty()) return std::nullopt;
  return GetStatus(like);
}

std::optional<FileVersion> VersionOf(const std::optional<FileStatus>& file) {
  return file.transform([](const FileStatus& found) { return found.info.version; });
}

// kConflict if `to` exists and may not be replaced.
Status Rename(const PathInfo& from, const std::string& to, bool replaces) {
  if (VolumeOf(from.path) != VolumeOf(to)) {
    return FailAt(ErrorKind::kStorage, to, "cannot move a file here from another cluster");
  }
  // Without any option, HDFS would move into a folder at `to`, and give no reason for a failure.
  const hdfs::Operation rename{
      "PUT", "RENAME", "move the file", from.path,
      fmt::format("&destination=/{}&renameoptions={}", http::Escaped(SplitUri(to).path),
                  replaces ? "OVERWRITE" : "NONE")};
  const auto answer = hdfs::Ask(rename);
  if (answer && !answer->failed()) return {};
  // A try whose reply was lost may have done it.
  RC_ASSIGN(const auto there, FindStatus(to));
  if (there && there->info.identity == from.identity && there->info.version == from.version) {
    return {};
  }
  if (!answer) return std::unexpected(answer.error());
  if (answer->exception != "FileAlreadyExistsException") return Failure(rename, *answer);
  return FailAt(ErrorKind::kConflict, to, "another writer has made this file");
}

// False if the folder was there already.
Result<bool> MakeWithMode(const std::string& path, const char* mode) {
  RC_ASSIGN(const auto existing, FindStatus(path));
  if (existing) return false;
  RC_TRY(
      hdfs::Run({"PUT", "MKDIRS", "make the folder", path, fmt::format("&permission={}", mode)}));
  return true;
}

// HDFS makes a rename exclusive, but cannot make it conditional, so a writer that comes between the
// look and the rename is overwritten.
Result<FileVersion> PublishIf(const std::string& draft, const std::string& path,
                              std::string_view content,
                              const std::optional<FileVersion>& expected) {
  RC_ASSIGN(const auto writer, hdfs::CreateWriter(draft, std::nullopt));
  RC_TRY(writer->Append(content));
  RC_TRY(writer->Finish());
  RC_ASSIGN(const FileStatus written, GetStatus(draft));
  RC_ASSIGN(const auto there, FindStatus(path));
  if (VersionOf(there) != expected) {
    return FailAt(ErrorKind::kConflict, path, "another writer has changed this file");
  }
  RC_TRY(Rename(written.info, path, expected.has_value()));
  return written.info.version;
}

class Hdfs final : public Storage {
 public:
  Result<std::string> Resolve(const std::string& path) override {
    auto [authority, below] = SplitUri(path);
    if (authority.empty()) {
      RC_ASSIGN(authority, At(path, hdfs::DefaultAuthority()));
    }
    // A slash in a password ends the authority before its "@".
    const size_t last_other = authority.find_last_not_of("0123456789");
    const bool has_bad_port =
        authority.contains(':') && authority[last_other] != ':' && !authority.ends_with(']');
    if (has_bad_port || authority.find_first_of("@?#") != std::string::npos) {
      return Fail(ErrorKind::kUsage, "an HDFS location must start with a host or a nameservice",
                  "write hdfs://namenode:8020/path, and give the user in HADOOP_USER_NAME");
    }
    return TidyUri(fmt::format("hdfs://{}/{}", authority, below), /*keeps_empty=*/false);
  }

  Result<std::optional<PathInfo>> Stat(const std::string& path) override {
    RC_ASSIGN(const auto status, FindStatus(path));
    return status.transform([](const FileStatus& found) { return found.info; });
  }

  Result<std::vector<PathInfo>> List(const std::string& folder) override {
    return hdfs::ListFolder(folder);
  }

  Result<bool> CanWrite(const std::string& folder) override {
    const hdfs::Operation check{"GET", "CHECKACCESS", "look at it", folder, "&fsaction=-wx"};
    RC_ASSIGN(const hdfs::Answer answer, hdfs::Ask(check));
    if (!answer.failed()) return true;
    if (answer.exception == "AccessControlException" ||
        answer.exception == "FileNotFoundException") {
      return false;
    }
    return Failure(check, answer);
  }

  // Quotas and replication decide, and a write that fails for them changes nothing.
  Result<int64_t> FreeBytes(const std::string& /*folder*/) override {
    return std::numeric_limits<int64_t>::max();
  }

  Result<std::unique_ptr<FileReader>> Open(const std::string& path) override {
    RC_ASSIGN(const FileStatus status, GetStatus(path));
    return hdfs::OpenReader(status);
  }

  Result<std::unique_ptr<FileWriter>> Create(const std::string& path,
                                             const std::string& like) override {
    RC_ASSIGN(auto model, StatusOfModel(like));
    return hdfs::CreateWriter(path, std::move(model));
  }

  Status MakeFolder(const std::string& path, const std::string& like) override {
    RC_ASSIGN(const auto model, StatusOfModel(like));
    RC_ASSIGN(const bool made, MakeWithMode(path, model ? "700" : "755"));
    return made && model ? hdfs::CopyPermissions(*model, path) : Status();
  }

  Status MakePrivateFolder(const std::string& path) override {
    RC_TRY(MakeWithMode(path, "700"));
    return {};
  }

  Status Clone(const std::string& from, const std::string& to) override {
    RC_ASSIGN(const auto existing, FindStatus(to));
    if (existing) return FailAt(ErrorKind::kStorage, to, "cannot copy a file here: it exists");
    RC_ASSIGN(const FileStatus status, GetStatus(from));
    RC_ASSIGN(const auto source, hdfs::OpenReader(status));
    RC_ASSIGN(const auto copy, hdfs::CreateWriter(to, status, /*same_time=*/true));
    RC_TRY(copy->AppendRange(*source, 0, status.info.version.size));
    return copy->Finish();
  }

  Status Move(const std::string& from, const std::string& to) override {
    RC_ASSIGN(const FileStatus source, GetStatus(from));
    return Rename(source.info, to, /*replaces=*/true);
  }

  Result<bool> Exchange(const std::string& /*a*/, const std::string& /*b*/) override {
    return false;
  }

  Status Remove(const std::string& path) override {
    RC_TRY(hdfs::Run({"DELETE", "DELETE", "remove it", path, "&recursive=false"}));
    return {};
  }

  // The name node logs a change before it answers.
  Status SyncFolder(const std::string& /*folder*/) override { return {}; }

  Result<std::unique_ptr<Lock>> TryLock(const std::string& folder) override {
    return FailAt(ErrorKind::kInternal, folder, "HDFS has no locks");
  }

  Result<FileVersion> WriteIf(const std::string& path, std::string_view content,
                              const std::optional<FileVersion>& expected) override {
    const std::string draft = JoinPath(
        ParentOf(path), fmt::format(".{}.{:08x}.draft", NameOf(path), std::random_device()()));
    auto version = PublishIf(draft, path, content, expected);
    if (!version) std::ignore = Remove(draft);
    return version;
  }
};

}  // namespace

Storage& HdfsStorage() {
  static Hdfs storage;
  return storage;
}

}  // namespace recolumn
