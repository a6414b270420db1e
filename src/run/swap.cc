#include "run/swap.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/path.h"
#include "journal/swap_record.h"
#include "run/confinement.h"
#include "storage/folders.h"
#include "storage/whole_file.h"

namespace recolumn {
namespace {

bool IsFolder(const PathInfo& info) { return info.kind == PathInfo::Kind::kFolder; }

// Those inside `folder`, with paths that start there.
std::vector<Replacement> Inside(std::span<const Replacement> all, const std::string& folder) {
  std::vector<Replacement> inside;
  for (Replacement replacement : all) {
    if (!IsWithin(std::max(replacement.from.path, replacement.to.path), folder)) continue;
    for (FileEntry* file : {&replacement.from, &replacement.to, &replacement.owner}) {
      if (!IsWithin(file->path, folder)) continue;
      file->path = std::string(RelativeTo(file->path, folder));
    }
    inside.push_back(std::move(replacement));
  }
  return inside;
}

class FolderSwap {
 public:
  FolderSwap(const Context& context, Workspace& workspace, const RunFolder& run)
      : context_(context),
        storage_(context.storage),
        workspace_(workspace),
        run_(run),
        aside_(JoinPath(run.path, "swap")),
        record_path_(JoinPath(run.path, "swap-record")),
        drain_path_(JoinPath(run.path, "swap-drain")) {}

  Result<bool> Run(const PathInfo& own, std::span<const Replacement> all) {
    record_ = {std::string(RelativeTo(own.path, run_.root)), own.identity};
    RC_ASSIGN(const bool built, BuildStandIn(own, Inside(all, record_.folder)));
    bool exchanged = false;
    if (built) {
      RC_TRY(WriteWholeFile(storage_, record_path_, SwapRecordText(record_)));
      RC_ASSIGN(exchanged, Exchange());
    }
    RC_TRY(built ? PutOwnFolderBack(all) : RemoveTree(storage_, aside_));
    return exchanged;
  }

  Status Recover(std::span<const Replacement> all) {
    for (const std::string& path : {record_path_, drain_path_}) {
      const auto text = ReadWholeFile(storage_, path);
      if (!text && text.error().kind == ErrorKind::kNotFound) continue;
      RC_TRY(text);
      RC_ASSIGN(record_, At(path, ParseSwapRecord(*text)));
      RC_TRY(RefuseLinks(all));
      return path == record_path_ ? PutOwnFolderBack(all) : Drain();
    }
    // With no record, this is a stand-in that was never shown.
    return RemoveTree(storage_, aside_);
  }

 private:
  std::string Table() const { return run_.InTable(record_.folder); }

  // A stand-in as it was built has none on the way to the run's files.
  Status RefuseLinks(std::span<const Replacement> all) const {
    RC_ASSIGN(const std::string run, storage_.Resolve(run_.path));
    const std::string aside = JoinPath(run, NameOf(aside_));
    std::set<std::string> folders = {aside, Table()};
    for (const Replacement& each : Inside(all, record_.folder)) {
      for (const FileEntry* file : {&each.from, &each.to})
        folders.insert(PathFrom(aside, std::string(ParentOf(file->path))));
    }
    for (const std::string& folder : folders) RC_TRY(RefuseLink(storage_, folder));
    return {};
  }

  // False if the folder holds another mount.
  Result<bool> BuildStandIn(const PathInfo& own, std::span<const Replacement> replacements) {
    RC_ASSIGN(const auto tree, ListTree(storage_, own.path));
    const auto twin = [&](const PathInfo& of) {
      return JoinPath(aside_, RelativeTo(of.path, own.path));
    };
    RC_TRY(storage_.MakeFolder(aside_, own.path));
    std::set<std::string> folders = {aside_};
    for (const PathInfo& folder : tree | std::views::filter(IsFolder)) {
      if (folder.volume != own.volume) return false;
      const Status made = storage_.MakeFolder(twin(folder), folder.path);
      if (!made && made.error().kind != ErrorKind::kNotFound) RC_TRY(made);
      folders.insert(twin(folder));
    }
    std::map<std::string_view, FileVersion> leaving;
    for (const Replacement& each : replacements) {
      if (each.to.path.empty()) leaving.emplace(each.from.path, each.from.version);
    }
    const auto link = [&](size_t i) {
      const auto left = leaving.find(RelativeTo(tree[i].path, own.path));
      if (IsFolder(tree[i]) || (left != leaving.end() && left->second == tree[i].version))
        return Status();
      const Status linked = storage_.Clone(tree[i].path, twin(tree[i]));
      return !linked && linked.error().kind == ErrorKind::kNotFound ? Status() : linked;
    };
    RC_TRY(context_.pool.ForEach(tree.size(), link));
    RC_TRY(ReplaceAll(context_, aside_, replacements));
    RC_TRY(SyncFolders(context_, folders));

    RC_ASSIGN(const auto built, ListTree(storage_, aside_));
    for (const PathInfo& entry : built) {
      std::string path(RelativeTo(entry.path, aside_));
      if (IsFolder(entry)) {
        record_.folders.insert(std::move(path));
      } else {
        record_.files.emplace(std::move(path), entry.version);
      }
    }
    return true;
  }

  Result<bool> Exchange() {
    if (record_.folder.empty()) RC_TRY(workspace_.LockAlso(aside_));
    RC_ASSIGN(const bool exchanged, storage_.Exchange(aside_, Table()));
    if (exchanged) RC_TRY(SyncFolders(context_, {std::string(ParentOf(Table())), run_.path}));
    return exchanged;
  }

  Status PutOwnFolderBack(std::span<const Replacement> all) {
    RC_ASSIGN(const auto aside, storage_.Stat(aside_));
    RC_ASSIGN(const auto table, storage_.Stat(Table()));
    if (!aside || !table) {
      return FailAt(ErrorKind::kNotFound, aside ? Table() : aside_,
                    "this folder was removed in the middle of a run", "put it back");
    }
    // Identities do not survive a copy of the whole tree. Either folder is right after this.
    if (table->identity != record_.identity) {
      RC_TRY(ReplaceAll(context_, aside_, Inside(all, record_.folder)));
    }
    if (aside->identity == record_.identity) {
      RC_ASSIGN(const bool exchanged, Exchange());
      if (!exchanged) return FailAt(ErrorKind::kStorage, Table(), "cannot put the folder back");
    }
    RC_TRY(CarryRemovals());
    // From here on, a file that the stand-in lacks is no sign that a writer removed it.
    RC_TRY(storage_.Move(record_path_, drain_path_));
    RC_TRY(storage_.SyncFolder(run_.path));
    return Drain();
  }

  Status CarryRemovals() {
    RC_ASSIGN(const auto tree, ListTree(storage_, aside_));
    std::set<std::string_view> present;
    for (const PathInfo& entry : tree) present.insert(RelativeTo(entry.path, aside_));
    std::set<std::string> changed;
    for (const auto& [relative, version] : record_.files) {
      if (present.contains(relative)) continue;
      const std::string path = JoinPath(Table(), relative);
      RC_ASSIGN(const bool is_same_file, HasVersion(storage_, path, version));
      if (is_same_file) RC_TRY(storage_.Remove(path));
      changed.emplace(ParentOf(path));
    }
    for (const std::string& relative : std::views::reverse(record_.folders)) {
      if (!present.contains(relative)) RC_TRY(RemoveIfEmpty(storage_, JoinPath(Table(), relative)));
    }
    return SyncFolders(context_, changed);
  }

  // Removes only what it has seen to be ours, so a writer that still holds the stand-in open makes
  // this fail and loses nothing.
  Status Drain() {
    RC_ASSIGN(const auto tree, ListTree(storage_, aside_));
    std::set<std::string> changed;
    for (const PathInfo& entry : tree) {
      const std::string relative(RelativeTo(entry.path, aside_));
      const auto known = record_.files.find(relative);
      if (known != record_.files.end() && known->second == entry.version) continue;
      if (record_.folders.contains(relative) && IsFolder(entry)) continue;
      const std::string path = JoinPath(Table(), relative);
      RC_TRY(CarryOver(entry, path));
      changed.emplace(ParentOf(path));
    }
    RC_TRY(SyncFolders(context_, changed));
    for (const PathInfo& entry : std::views::reverse(tree)) RC_TRY(storage_.Remove(entry.path));
    RC_TRY(storage_.Remove(aside_));
    return storage_.Remove(drain_path_);
  }

  Status CarryOver(const PathInfo& entry, const std::string& path) {
    RC_ASSIGN(const auto source, storage_.Stat(entry.path));
    RC_ASSIGN(const auto existing, storage_.Stat(path));
    // It has gone along with its folder, or a writer has since replaced it in the table.
    if (!source || (existing && (IsFolder(entry) ||
                                 existing->version.modified_ns > source->version.modified_ns))) {
      return {};
    }
    RC_TRY(MakeFolders(storage_, std::string(ParentOf(path))));
    return storage_.Move(entry.path, path);
  }

  const Context& context_;
  Storage& storage_;
  Workspace& workspace_;
  const RunFolder& run_;
  std::string aside_;  // Whichever of the two folders is not the table.
  std::string record_path_;
  std::string drain_path_;
  SwapRecord record_;
};

}  // namespace

std::string_view CommonFolder(std::string_view folder, std::string_view file) {
  while (!IsWithin(file, folder)) folder = IsTop(folder) ? "" : ParentOf(folder);
  return folder;
}

Result<bool> MaySwap(Storage& storage, const std::string& folder, const std::string& work_folder) {
  if (folder.empty() || IsTop(folder) || !SchemeOf(folder).empty()) return false;
  const std::string parent(ParentOf(folder));
  RC_ASSIGN(const PathInfo own, NearestExisting(storage, folder));
  RC_ASSIGN(const PathInfo above, NearestExisting(storage, parent));
  RC_ASSIGN(const PathInfo work, NearestExisting(storage, work_folder));
  if (own.volume != above.volume || own.volume != work.volume) return false;
  return storage.CanWrite(above.path);
}

Result<bool> Swap(const Context& context, Workspace& workspace, const RunFolder& run,
                  std::span<const Replacement> replacements) {
  std::optional<std::string_view> common;
  for (const Replacement& each : replacements) {
    const std::string& path = std::max(each.from.path, each.to.path);
    if (path.starts_with('/')) return false;  // A partition outside the table's folder.
    common = CommonFolder(common.value_or(ParentOf(path)), path);
  }
  RC_ASSIGN(const PathInfo own,
            NearestExisting(context.storage, run.InTable(std::string(*common))));
  RC_ASSIGN(const bool may, MaySwap(context.storage, own.path, run.path));
  if (!may || !IsWithin(own.path, run.root)) return false;
  return FolderSwap(context, workspace, run).Run(own, replacements);
}

Status FinishSwap(const Context& context, Workspace& workspace, const RunFolder& run,
                  std::span<const Replacement> replacements) {
  return FolderSwap(context, workspace, run).Recover(replacements);
}

}  // namespace recolumn
