#include "api/old_versions.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.h"

namespace recolumn {

Result<std::vector<OldVersion>> OldVersionsOf(ObjectStore& objects,
                                              std::span<const RunFolder* const> runs,
                                              std::span<const std::string> locations,
                                              std::set<std::string>& passed_over) {
  using Role = JournalEntry::Role;
  std::multimap<std::string, FileVersion> replaced;
  std::set<std::string> folders;
  std::vector<OldVersion> found;
  for (const RunFolder* run : runs) {
    bool has_replaced = false;
    for (const JournalEntry& entry : run->journal.files) {
      // After a rollback the old bytes are the table again, and its history is not ours to purge.
      const bool is_undone = run->journal.state == RunState::kRolledBack;
      const FileEntry& gone = is_undone ? entry.after : entry.before;
      if (gone.path.empty() || entry.role == Role::kQuarantined) continue;
      replaced.emplace(run->InTable(gone.path), gone.version);
      has_replaced = true;
    }
    if (has_replaced) folders.insert(run->root);
    if (has_replaced && run->journal.source.empty())
      folders.insert_range(run->journal.other_locations);
    RC_ASSIGN(std::vector<OldVersion> copies, objects.ListOldVersions(run->path));
    std::ranges::copy_if(copies, std::back_inserter(found), [](const OldVersion& old) {
      const std::string_view name = NameOf(old.file.path);
      return name.starts_with("old-") || name.starts_with("new-");
    });
  }
  for (const std::string& folder : folders) {
    const auto holds = [&](const std::string& location) { return IsWithin(folder, location); };
    if (std::ranges::none_of(locations, holds)) {
      passed_over.insert(folder);
      continue;
    }
    RC_ASSIGN(std::vector<OldVersion> versions, objects.ListOldVersions(folder));
    std::ranges::copy_if(versions, std::back_inserter(found), [&](const OldVersion& old) {
      const auto [first, last] = replaced.equal_range(old.file.path);
      return std::any_of(first, last,
                         [&](const auto& each) { return each.second == old.file.version; });
    });
  }
  return found;
}

}  // namespace recolumn
