#include "storage/s3/s3_storage.h"

#include <algorithm>
#include <limits>

#include "base/path.h"
#include "storage/remote_reader.h"
#include "storage/s3/objects.h"
#include "storage/s3/writer.h"
#include "storage/uri.h"

namespace recolumn {
namespace {

using Kind = PathInfo::Kind;

Status CheckKey(const std::string& path) {
  if (StaysBelow(SplitUri(path).path)) return {};
  return FailAt(ErrorKind::kBadInput, path,
                "the key has an empty, \".\" or \"..\" part, which engines read in different ways",
                "move the object to a key without one");
}

PathInfo FolderAt(const std::string& path) {
  return {.path = path, .kind = Kind::kFolder, .volume = VolumeOf(path)};
}

class S3 final : public Storage {
 public:
  Result<std::string> Resolve(const std::string& path) override {
    const std::string bucket = SplitUri(path).authority;
    // The message must not show the location, which may hold a secret.
    if (bucket.empty() || bucket.find_first_of(":@") != std::string::npos) {
      return Fail(ErrorKind::kUsage, "an S3 location must start with the bare name of its bucket",
                  "write s3://bucket/folder, and give keys and endpoints in AWS's variables");
    }
    return TidyUri(path, /*keeps_empty=*/true);
  }

  Result<std::optional<PathInfo>> Stat(const std::string& path) override {
    std::optional<s3::Object> object;
    if (!IsTop(path)) {
      RC_ASSIGN(object, s3::Head(path));
    }
    // Some tools mark a folder with an empty object of the same name.
    if (!object || object->info.version.size == 0) {
      RC_ASSIGN(const bool is_folder, objects_.ShowsFolder(path));
      if (is_folder || IsTop(path)) return FolderAt(path);
    }
    return object.transform([](const s3::Object& found) { return found.info; });
  }

  Result<std::vector<PathInfo>> List(const std::string& folder) override {
    std::vector<PathInfo> entries;
    bool exists = IsTop(folder);
    const auto add = [&](PathInfo info) {
      exists = true;
      if (info.kind == Kind::kFolder) info.path.pop_back();
      if (info.path != folder) entries.push_back(std::move(info));
      return Status();
    };
    RC_TRY(s3::ListKeys(folder + '/', false, add));
    if (!exists) return FailAt(ErrorKind::kNotFound, folder, "there is no such folder");
    std::ranges::sort(entries, {}, [](const PathInfo& entry) {
      return std::pair<const std::string&, bool>(entry.path, entry.kind == Kind::kFile);
    });
    const auto markers = std::ranges::unique(entries, [](const PathInfo& a, const PathInfo& b) {
      return a.path == b.path && b.version.size == 0;
    });
    entries.erase(markers.begin(), markers.end());
    return entries;
  }

  // Only a write tells what the policies allow.
  Result<bool> CanWrite(const std::string& /*folder*/) override { return true; }
  Result<int64_t> FreeBytes(const std::string& /*folder*/) override {
    return std::numeric_limits<int64_t>::max();
  }

  Result<std::unique_ptr<FileReader>> Open(const std::string& path) override {
    RC_TRY(CheckKey(path));
    RC_ASSIGN(s3::Tail tail, s3::GetTail(path, kRemoteTailBytes));
    const FileEntry file{path, tail.version};
    return std::make_unique<RemoteReader>(
        file, std::move(tail.bytes),
        [file](int64_t offset, std::span<char> out) { return s3::GetRange(file, offset, out); });
  }

  Result<std::unique_ptr<FileWriter>> Create(const std::string& path,
                                             const std::string& like) override {
    RC_TRY(CheckKey(path));
    RC_ASSIGN(s3::Attributes attributes, objects_.AttributesFor(path, like));
    return s3::NewWriter(path, std::move(attributes));
  }

  Status MakeFolder(const std::string& /*path*/, const std::string& /*like*/) override {
    return {};
  }
  Status MakePrivateFolder(const std::string& /*path*/) override { return {}; }
  Status SyncFolder(const std::string& /*folder*/) override { return {}; }

  Status Clone(const std::string& from, const std::string& to) override {
    RC_TRY(CheckKey(from));
    return objects_.Clone(from, to);
  }

  Status Move(const std::string& /*from*/, const std::string& to) override {
    return FailAt(ErrorKind::kInternal, to, "S3 cannot move an object");
  }
  Result<bool> Exchange(const std::string& /*a*/, const std::string& /*b*/) override {
    return false;
  }
  Result<std::unique_ptr<Lock>> TryLock(const std::string& folder) override {
    return FailAt(ErrorKind::kInternal, folder, "S3 has no locks");
  }

  // Deleting what is not there would leave a delete marker, and send an event.
  Status Remove(const std::string& path) override {
    RC_TRY(CheckKey(path));
    RC_ASSIGN(const auto object, s3::Head(path));
    if (object) return s3::Delete(path, "");
    const std::string marker = path + '/';
    RC_ASSIGN(const auto below, s3::FirstKeys(marker, 2));
    return below == std::vector{marker} ? s3::Delete(marker, "") : Status();
  }

  Result<FileVersion> WriteIf(const std::string& path, std::string_view content,
                              const std::optional<FileVersion>& expected) override {
    RC_TRY(CheckKey(path));
    return objects_.WriteIf(path, content, expected);
  }

  ObjectStore* ObjectsAt(const std::string& /*path*/) override { return &objects_; }

 private:
  s3::Objects objects_;
};

}  // namespace

std::unique_ptr<Storage> MakeS3Storage() { return std::make_unique<S3>(); }

}  // namespace recolumn
