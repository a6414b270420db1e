#include "api/inspect_table.h"

#include "api/open_table.h"
#include "base/path.h"
#include "table/folder_sizes.h"

namespace recolumn {

Result<std::optional<TableSizes>> InspectTable(const Context& context, const std::string& name) {
  RC_ASSIGN(const OpenedTable table, OpenTable(context.storage, name));
  RC_ASSIGN(const auto info, context.storage.Stat(table.location));
  if (!table.catalog && (!info || info->kind != PathInfo::Kind::kFolder)) return std::nullopt;
  RC_ASSIGN(const SurveyFilter filter, WholeTableFilter(table, {}));
  RC_ASSIGN(const Survey survey, SurveyTable(context, table.location, filter));
  const bool counts_rows = survey.CountRows().has_value();
  TableSizes sizes{table.location};
  for (const FolderSize& size : FolderSizes(survey)) {
    const std::string_view folder = IsWithin(size.folder, table.location)
                                        ? RelativeTo(size.folder, table.location)
                                        : size.folder;
    sizes.partitions.push_back({std::string(folder.empty() ? "." : folder), std::ssize(size.files),
                                size.bytes, counts_rows ? std::optional(size.rows) : std::nullopt});
  }
  return sizes;
}

}  // namespace recolumn
