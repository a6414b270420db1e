#include "journal/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "journal/json_parts.h"
#include "journal/remote_lock.h"
#include "storage/folders.h"
#include "storage/object_store.h"
#include "storage/whole_file.h"

namespace recolumn {
namespace {

constexpr std::string_view kSharedName = "_recolumn";
constexpr std::string_view kLinkSuffix = ".link";

// Empty where there is no place beside the root.
std::string UsualFolder(const std::string& root) {
  if (IsTop(root)) return "";
  return JoinPath(JoinPath(ParentOf(root), kSharedName), NameOf(root));
}

// Tables of one name may share a --work-dir.
std::string NameInWorkDir(const std::string& root) {
  return fmt::format("{}-{}", NameOf(root), HexDigest(root).substr(0, 8));
}

bool IsWorkFolderOf(std::string_view folder, const std::string& root) {
  if (NameOf(root) == "." || NameOf(root) == "..") return false;
  return (!IsTop(root) && folder == UsualFolder(root)) || NameOf(folder) == NameInWorkDir(root);
}

// Ids count up, so that the order of runs does not depend on a clock.
int64_t SequenceOf(const RunFolder& run) {
  const std::string& id = run.journal.id;
  int64_t sequence = 0;
  std::from_chars(id.data(), id.data() + id.size(), sequence);
  return sequence;
}

Result<RunFolder> FollowLink(Storage& storage, const std::string& link) {
  RC_ASSIGN(const std::string text, ReadWholeFile(storage, link));
  std::string root;
  std::string path;
  const auto read = [&](const Json& json) {
    root = journal_json::ToText(json.at("root"));
    path = journal_json::ToText(json.at("run"));
    return Status();
  };
  RC_TRY(At(link, ReadJson(text, read)));
  RC_ASSIGN(path, storage.Resolve(path));
  // Another table's run must not pass for one of this root.
  if (!IsWorkFolderOf(ParentOf(path), root))
    return FailAt(ErrorKind::kNotFound, link, "this leads to no run of " + root);
  return RunFolder::Load(storage, std::move(root), std::move(path), /*with_files=*/false);
}

}  // namespace

Workspace::Workspace(Storage& storage, std::string root, std::string folder)
    : storage_(&storage), root_(std::move(root)), folder_(std::move(folder)) {}

Workspace Workspace::For(Storage& storage, std::string root, const std::string& work_dir) {
  std::string folder =
      work_dir.empty() ? UsualFolder(root) : JoinPath(work_dir, NameInWorkDir(root));
  return {storage, std::move(root), std::move(folder)};
}

Workspace Workspace::Usual() const { return {*storage_, root_, UsualFolder(root_)}; }

bool Workspace::IsRemote() const { return !SchemeOf(root_).empty(); }

Status Workspace::AcquireRemote(bool breaks) {
  const Workspace usual = Usual();
  // A table at the top of a bucket has no place beside it. Engines skip this name.
  std::string path = JoinPath(root_, "_recolumn.lock");
  if (!usual.folder_.empty()) {
    RC_TRY(usual.MakeFolder());
    path = JoinPath(usual.folder_, "lock");
  }
  RC_ASSIGN(locks_.emplace_back(), TakeRemoteLock(*storage_, path, breaks));
  return {};
}

Status Workspace::Acquire(bool breaks) {
  if (IsRemote()) return AcquireRemote(breaks);
  RC_ASSIGN(const auto before, storage_->Stat(root_));
  RC_ASSIGN(auto lock, storage_->TryLock(root_));
  RC_ASSIGN(const auto after, storage_->Stat(root_));
  // While a run exchanges the root, this may have locked a folder that is no longer the table.
  if (!lock || !before || !after || before->identity != after->identity) {
    return FailAt(ErrorKind::kConflict, root_, "another recolumn is working on this table",
                  "wait for it to end");
  }
  locks_.push_back(std::move(lock));
  return {};
}

Status Workspace::LockAlso(const std::string& folder) {
  // No lock means that we hold it already: nobody else can reach the folder.
  RC_ASSIGN(locks_.emplace_back(), storage_->TryLock(folder));
  return {};
}

Status Workspace::EncryptLike(const std::string& object) const {
  ObjectStore* objects = storage_->ObjectsAt(root_);
  if (objects == nullptr || objects != storage_->ObjectsAt(object)) return {};
  const std::string usual = UsualFolder(root_);
  for (const std::string& folder : std::set{usual.empty() ? root_ : usual, folder_}) {
    if (!folder.empty()) RC_TRY(objects->EncryptLike(folder, object));
  }
  return {};
}

Status Workspace::AddRuns(std::vector<RunFolder>& runs) const {
  if (folder_.empty()) return {};
  RC_ASSIGN(const auto existing, storage_->Stat(folder_));
  if (!existing) return {};
  RC_ASSIGN(const auto entries, storage_->List(folder_));
  for (const PathInfo& entry : entries) {
    const bool is_link = entry.path.ends_with(kLinkSuffix);
    if (!is_link && entry.kind != PathInfo::Kind::kFolder) continue;
    auto run = is_link ? FollowLink(*storage_, entry.path)
                       : RunFolder::Load(*storage_, root_, entry.path, /*with_files=*/false);
    if (!run && run.error().kind == ErrorKind::kNotFound) continue;
    RC_TRY(run);
    if (!std::ranges::contains(runs, run->path, &RunFolder::path)) runs.push_back(*std::move(run));
  }
  return {};
}

Result<std::vector<RunFolder>> Workspace::Runs() const {
  std::vector<RunFolder> runs;
  RC_TRY(AddRuns(runs));
  if (const Workspace usual = Usual(); usual.folder_ != folder_) {
    // The usual folder may be another user's, which is a reason to choose a --work-dir.
    if (IsRemote() || usual.IsWritable().value_or(false)) RC_TRY(usual.AddRuns(runs));
  }
  std::ranges::sort(runs, {}, [](const RunFolder& run) {
    return std::pair(SequenceOf(run), run.journal.started_ns);
  });
  return runs;
}

Result<bool> Workspace::IsWritable() const {
  if (folder_.empty()) return false;
  if (storage_->ObjectsAt(folder_) != nullptr) return true;
  RC_ASSIGN(const PathInfo nearest, NearestExisting(*storage_, folder_));
  if (nearest.kind == PathInfo::Kind::kFile) return false;
  return storage_->CanWrite(nearest.path);
}

Status Workspace::CheckWritable() const {
  RC_ASSIGN(const std::string real,
            folder_.empty() || IsRemote() ? folder_ : storage_->Resolve(folder_));
  if (real != folder_)
    return FailAt(ErrorKind::kUsage, folder_, "a symbolic link leads the work folder to " + real,
                  "remove the link, or name a place with --work-dir");
  RC_ASSIGN(const bool writable, IsWritable());
  if (writable) return {};
  return FailAt(ErrorKind::kUsage, folder_.empty() ? root_ : folder_,
                "the work folder, which keeps the originals, cannot be made or written to",
                "name another place with --work-dir, best on the table's file system");
}

Status Workspace::MakeFolder() const {
  const std::string parent(ParentOf(folder_));
  if (NameOf(parent) == kSharedName) {
    // Whoever may make tables beside this one may also make work folders for them.
    RC_TRY(MakeFolders(*storage_, std::string(ParentOf(parent))));
    RC_TRY(storage_->MakeFolder(parent, std::string(ParentOf(parent))));
  } else {
    RC_TRY(MakeFolders(*storage_, parent));
  }
  return storage_->MakePrivateFolder(folder_);
}

Result<RunFolder> Workspace::Begin(Journal journal, const std::vector<RunFolder>& earlier) const {
  int64_t sequence = 1;
  for (const RunFolder& run : earlier) sequence = std::max(sequence, SequenceOf(run) + 1);
  std::string time = UtcTime(journal.started_ns);
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  journal.id = fmt::format("{:04}-{}", sequence, time);

  RunFolder run{root_, JoinPath(folder_, journal.id), std::move(journal)};
  const auto write = [&]() -> Status {
    RC_TRY(MakeFolder());
    RC_TRY(storage_->MakePrivateFolder(run.path));
    RC_TRY(run.Save(*storage_));
    std::string_view above = folder_;
    for (int level = 0; level < 3 && !above.empty(); ++level, above = ParentOf(above)) {
      RC_TRY(storage_->SyncFolder(std::string(above)));
    }
    return {};
  };
  if (const Status written = write(); !written) {
    if (written.error().kind != ErrorKind::kConflict) std::ignore = run.Discard(*storage_);
    std::ignore = Prune();
    return std::unexpected(written.error());
  }
  return run;
}

std::string Workspace::LinkTo(const RunFolder& run) const {
  return JoinPath(folder_, NameOf(run.path)).append(kLinkSuffix);
}

Result<bool> Workspace::Lists(const RunFolder& run) const {
  if (folder_.empty()) return false;
  if (ParentOf(run.path) == folder_) return true;
  const auto linked = FollowLink(*storage_, LinkTo(run));
  if (!linked && linked.error().kind == ErrorKind::kNotFound) return false;
  RC_TRY(linked);
  return linked->root == run.root && linked->path == run.path;
}

Status Workspace::Link(const RunFolder& run) const {
  RC_ASSIGN(const bool writable, IsWritable());
  if (!writable) return {};
  RC_TRY(MakeFolder());
  const Json link = {{"root", journal_json::FromText(run.root)},
                     {"run", journal_json::FromText(run.path)}};
  return WriteWholeFile(*storage_, LinkTo(run), link.dump() + '\n');
}

Status Workspace::Unlink(const RunFolder& run) const {
  RC_ASSIGN(const bool writable, IsWritable());
  if (!writable) return {};
  const std::string link = LinkTo(run);
  RC_ASSIGN(const auto existing, storage_->Stat(link));
  if (existing) RC_TRY(storage_->Remove(link));
  return Prune();
}

Status Workspace::Announce(const RunFolder& run) const {
  const Workspace usual = Usual();
  return ParentOf(run.path) == usual.folder_ ? Status() : usual.Link(run);
}

Status Workspace::Conclude(const RunFolder& run) const {
  RC_TRY(Usual().Unlink(run));
  return Prune();
}

Status Workspace::Prune() const {
  if (folder_.empty()) return {};
  RC_TRY(RemoveIfEmpty(*storage_, folder_));
  const std::string parent(ParentOf(folder_));
  return NameOf(parent) == kSharedName ? RemoveIfEmpty(*storage_, parent) : Status();
}

}  // namespace recolumn
