#include "api/transactional.h"

#include <algorithm>

#include "base/path.h"
#include "schema/table_parameters.h"
#include "table/folder_values.h"

namespace recolumn {

Status AdmitTransactions(const ChangeOptions& options, const OpenedTable& table,
                         const Survey& survey, ChangeDraft& draft) {
  const bool is_declared = table.definition && IsTransactional(table.definition->parameters);
  if (!is_declared && !HoldsTransactions(survey)) return {};

  const auto refuse = [&](const std::string& why, std::string next) {
    return FailAt(ErrorKind::kRefused, survey.location,
                  "this table belongs to Hive's transactions, " + why, std::move(next));
  };
  constexpr const char* kThroughHive =
      "have Hive write the rows to a new table, with CREATE TABLE ... AS SELECT";
  if (draft.recipe.kind == Recipe::Kind::kConvert)
    return refuse("which only the present format can hold", kThroughHive);
  if (draft.compaction)
    return refuse("whose own compactor merges their files", "use Hive's ALTER TABLE ... COMPACT");
  if (draft.copy_request.switches || !draft.copy_request.as.empty())
    return refuse("and the metastore's record of them cannot follow a copy",
                  "change it in place, or " + std::string(kThroughHive));
  if (!draft.copy_request.out.empty()) {
    draft.notes.emplace_back(
        "the copy has the folders of Hive's transactions, with any rows that are deleted or not "
        "committed");
    return {};
  }
  if (!is_declared) return At(survey.location, Status(NoMetastoreToAsk()));
  RC_ASSIGN(const auto transactions, At(survey.location, table.catalog->OpenTransactions()));
  if (draft.recipe.quarantines)
    return refuse("whose deletes and row ids need every file", "leave out --quarantine");
  if (options.no_fence)
    return refuse("and only the fence holds off their compactor", "leave out --no-fence");
  draft.recipe.transactional = true;
  draft.notes.emplace_back(
      "publishing takes the metastore's exclusive lock; do not start a compaction by hand "
      "meanwhile");
  return transactions->RequireQuiet(survey.folders);
}

}  // namespace recolumn
