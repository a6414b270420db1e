#include "storage/folders.h"

#include <ranges>

#include "base/path.h"

namespace recolumn {

Result<std::vector<PathInfo>> ListIfThere(Storage& storage, const std::string& folder) {
  auto entries = storage.List(folder);
  if (!entries && entries.error().kind == ErrorKind::kNotFound) return {};
  return entries;
}

Result<std::vector<PathInfo>> ListTree(Storage& storage, const std::string& folder) {
  RC_ASSIGN(std::vector<PathInfo> tree, ListIfThere(storage, folder));
  for (size_t i = 0; i < tree.size(); ++i) {
    if (tree[i].kind != PathInfo::Kind::kFolder) continue;
    RC_ASSIGN(std::vector<PathInfo> entries, ListIfThere(storage, tree[i].path));
    std::ranges::move(entries, std::back_inserter(tree));
  }
  return tree;
}

Status RemoveTree(Storage& storage, const std::string& folder) {
  RC_ASSIGN(const auto top, storage.Stat(folder));
  if (!top) return {};
  if (top->kind == PathInfo::Kind::kFolder) {
    RC_ASSIGN(const auto tree, ListTree(storage, folder));
    for (const PathInfo& entry : std::views::reverse(tree)) RC_TRY(storage.Remove(entry.path));
  }
  return storage.Remove(folder);
}

Status RemoveIfEmpty(Storage& storage, const std::string& folder) {
  if (storage.ObjectsAt(folder) != nullptr) return {};
  RC_ASSIGN(const auto entries, ListIfThere(storage, folder));
  return entries.empty() ? storage.Remove(folder) : Status();
}

Status MakeFolders(Storage& storage, const std::string& folder) {
  if (IsTop(folder) || storage.ObjectsAt(folder) != nullptr) return {};
  RC_ASSIGN(const auto existing, storage.Stat(folder));
  if (existing) return {};
  const std::string parent(ParentOf(folder));
  RC_TRY(MakeFolders(storage, parent));
  RC_TRY(storage.MakeFolder(folder, ""));
  return storage.SyncFolder(parent);
}

Result<PathInfo> NearestExisting(Storage& storage, std::string path) {
  while (true) {
    RC_ASSIGN(auto info, storage.Stat(path));
    if (info) return *std::move(info);
    if (IsTop(path)) return FailAt(ErrorKind::kNotFound, path, "there is no such place");
    path = ParentOf(path);
    if (path.empty()) return Fail(ErrorKind::kInternal, "a path is not absolute");
  }
}

Result<bool> HasVersion(Storage& storage, const std::string& path, const FileVersion& version) {
  RC_ASSIGN(const auto info, storage.Stat(path));
  return info && info->kind != PathInfo::Kind::kFolder && info->version == version;
}

}  // namespace recolumn
