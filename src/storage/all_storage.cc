#include "storage/all_storage.h"

#include "base/path.h"
#include "base/text.h"
#include "storage/hdfs/hdfs_storage.h"
#include "storage/s3/s3_storage.h"

namespace recolumn {
namespace {

std::string Comparable(const std::string& like, const std::string& path) {
  return SchemeOf(like) == SchemeOf(path) ? like : "";
}

Status CheckTogether(const std::string& from, const std::string& to) {
  if (SchemeOf(from) == SchemeOf(to)) return {};
  return FailAt(ErrorKind::kUsage, to, "this is not on the same kind of storage as " + from,
                "choose a --work-dir on the table's own storage");
}

class Router final : public Storage {
 public:
  Result<std::string> Resolve(const std::string& path) override {
    std::string scheme = LowerCase(SchemeOf(path));
    if (scheme.empty()) return LocalStorage().Resolve(path);
    const std::string rest = path.substr(SchemeOf(path).size());
    if (scheme == "s3a" || scheme == "s3n") scheme = "s3";
    if (scheme == "s3" || scheme == "hdfs") return For(scheme + rest).Resolve(scheme + rest);
    return Fail(ErrorKind::kUsage, "cannot open " + scheme + ":// locations",
                "name a local path, or one on s3:// or hdfs://");
  }

  Result<std::optional<PathInfo>> Stat(const std::string& path) override {
    return For(path).Stat(path);
  }
  Result<std::vector<PathInfo>> List(const std::string& folder) override {
    return For(folder).List(folder);
  }
  Result<std::vector<PathInfo>> ListForOpening(const std::string& folder,
                                               bool (*will_open)(std::string_view)) override {
    return For(folder).ListForOpening(folder, will_open);
  }
  Result<bool> CanWrite(const std::string& folder) override { return For(folder).CanWrite(folder); }
  Result<int64_t> FreeBytes(const std::string& folder) override {
    return For(folder).FreeBytes(folder);
  }

  Result<std::unique_ptr<FileReader>> Open(const std::string& path) override {
    return For(path).Open(path);
  }
  Result<std::unique_ptr<FileWriter>> Create(const std::string& path,
                                             const std::string& like) override {
    return For(path).Create(path, Comparable(like, path));
  }

  Status MakeFolder(const std::string& path, const std::string& like) override {
    return For(path).MakeFolder(path, Comparable(like, path));
  }
  Status MakePrivateFolder(const std::string& path) override {
    return For(path).MakePrivateFolder(path);
  }
  Status Clone(const std::string& from, const std::string& to) override {
    RC_TRY(CheckTogether(from, to));
    return For(to).Clone(from, to);
  }
  Status Move(const std::string& from, const std::string& to) override {
    RC_TRY(CheckTogether(from, to));
    return For(to).Move(from, to);
  }
  Result<bool> Exchange(const std::string& a, const std::string& b) override {
    if (SchemeOf(a) != SchemeOf(b)) return false;
    return For(a).Exchange(a, b);
  }
  Status Remove(const std::string& path) override { return For(path).Remove(path); }
  Status SyncFolder(const std::string& folder) override { return For(folder).SyncFolder(folder); }
  Result<std::unique_ptr<Lock>> TryLock(const std::string& folder) override {
    return For(folder).TryLock(folder);
  }

  Result<FileVersion> WriteIf(const std::string& path, std::string_view content,
                              const std::optional<FileVersion>& expected) override {
    return For(path).WriteIf(path, content, expected);
  }
  ObjectStore* ObjectsAt(const std::string& path) override { return For(path).ObjectsAt(path); }

 private:
  Storage& For(const std::string& path) {
    const std::string_view scheme = SchemeOf(path);
    if (scheme == "s3") return *s3_;
    if (scheme == "hdfs") return HdfsStorage();
    return LocalStorage();
  }

  std::unique_ptr<Storage> s3_ = MakeS3Storage();
};

}  // namespace

std::unique_ptr<Storage> MakeAllStorage() { return std::make_unique<Router>(); }

}  // namespace recolumn
