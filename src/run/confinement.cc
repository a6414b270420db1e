#include "run/confinement.h"

#include <algorithm>
#include <set>

#include "base/path.h"

namespace recolumn {

Status CheckConfined(Storage& storage, const RunFolder& run,
                     std::span<const std::string> other_locations) {
  std::set<std::string> folders;
  for (const JournalEntry& entry : run.journal.files) {
    for (const std::string* path : {&entry.before.path, &entry.after.path}) {
      if (!path->empty()) folders.emplace(ParentOf(run.InTable(*path)));
    }
  }
  for (const std::string& folder : folders) {
    const auto holds = [&](const std::string& place) { return IsWithin(folder, place); };
    if (!holds(run.root) && std::ranges::none_of(other_locations, holds)) {
      return FailAt(
          ErrorKind::kRefused, folder,
          "the journal lists files here, and this is no location of the table",
          "name the table by its catalog, and register any partition again that was here");
    }
    if (!SchemeOf(folder).empty()) continue;
    RC_ASSIGN(const std::string real, storage.Resolve(folder));
    if (real != folder)
      return FailAt(ErrorKind::kRefused, folder, "a symbolic link now leads from here to " + real,
                    "put the folder itself back");
  }
  return {};
}

}  // namespace recolumn
