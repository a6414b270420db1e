#include "api/open_table.h"

#include "table/selection.h"

namespace recolumn {

Result<OpenedTable> OpenTable(Storage& storage, const std::string& name) {
  OpenedTable table{.name = name};
  RC_ASSIGN(table.catalog, OpenCatalog(storage, name));
  if (table.catalog) {
    RC_ASSIGN(table.definition, table.catalog->Read());
    table.location = table.definition->location;
  } else {
    RC_ASSIGN(table.location, ResolveLocation(storage, name));
  }
  return table;
}

Result<SurveyFilter> WholeTableFilter(const OpenedTable& table, const TextHints& hints) {
  if (!table.definition) return SurveyFilter{.guesses_text = hints};
  if (hints.separator || hints.header_lines) {
    return Fail(ErrorKind::kUsage,
                "--separator and --header-lines are for files with no definition",
                "name the table's folder, or change its definition");
  }
  return FilterFor({}, table.location, *table.definition);
}

}  // namespace recolumn
