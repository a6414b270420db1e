#include "table/folder_sizes.h"

#include <map>
#include <ranges>

#include "base/path.h"
#include "schema/write_folder.h"

namespace recolumn {

std::vector<FolderSize> FolderSizes(const Survey& survey) {
  std::map<std::string_view, FolderSize> sizes;
  FolderSize* size = nullptr;
  for (std::string_view last; const DataFile& file : survey.files) {
    if (const std::string_view own = ParentOf(file.entry.path); size == nullptr || own != last) {
      const std::string_view folder = WriteFolder::Named(NameOf(own)) ? ParentOf(own) : own;
      size = &sizes.try_emplace(folder, folder).first->second;
      last = own;
    }
    size->bytes += file.entry.version.size;
    size->rows += file.rows;
    size->files.push_back(&file);
  }
  return std::ranges::to<std::vector>(sizes | std::views::values | std::views::as_rvalue);
}

}  // namespace recolumn
