#include "run/scope.h"

#include "table/registered_folders.h"
#include "table/selection.h"

namespace recolumn {

Result<SurveyFilter> ScopeOf(const Recipe& recipe, const std::string& location,
                             const TableDefinition& table) {
  RC_ASSIGN(SurveyFilter filter, FilterFor({recipe.where, recipe.since_ns}, location, table));
  // The definition may be the new one by now.
  filter.serdes = recipe.serdes;
  filter.columns = recipe.columns_before;
  if (recipe.kind != Recipe::Kind::kRepair || !table.lists_partitions) return filter;
  filter.reads = [selects = std::move(filter.reads),
                  registered = RegisteredFolders(table)](const FileEntry& file) {
    return registered.Holds(file.path) && registered.OwnFormatOf(file.path) != FileFormat::kOther &&
           (!selects || selects(file));
  };
  return filter;
}

}  // namespace recolumn
