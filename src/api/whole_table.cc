#include "api/whole_table.h"

#include <algorithm>

#include "engine/predict.h"
#include "table/selection.h"

namespace recolumn {

Result<Survey> SurveyToChange(const Context& context, const OpenedTable& table,
                              const CopyRequest& copy, const TextHints& hints) {
  if ((copy.switches || !copy.as.empty()) &&
      (copy.out.empty() || copy.switches != copy.as.empty())) {
    return Fail(ErrorKind::kUsage, "--as and --switch each need --out, and exclude each other",
                "see `recolumn alter --help`");
  }
  if (copy.switches && !table.catalog)
    return Fail(ErrorKind::kUsage, "--switch needs a table with a catalog",
                "register the copy with --as instead");
  RC_ASSIGN(const SurveyFilter whole, WholeTableFilter(table, hints));
  RC_ASSIGN(Survey survey, SurveyTable(context, table.location, whole));
  RC_TRY(CheckChangeable(survey, table.definition));
  if (table.catalog || !survey.files.empty()) return survey;
  if (!survey.unreadable.empty()) {
    const UnreadableFile& first = survey.unreadable.front();
    return At(first.entry.path, Result<Survey>(std::unexpected(first.error)));
  }
  return FailAt(ErrorKind::kBadInput, survey.location, "there is no data file here",
                "name a table's folder, one of its files, or a .sql file");
}

Status PlanCatalogAndCopy(const Context& context, const TableRuns& opened,
                          const InferredTable& inferred, ChangeDraft& draft) {
  const OpenedTable& table = opened.table;
  const std::vector<Edit>& edits = draft.recipe.edits;
  if (!draft.copy_request.out.empty()) {
    RC_ASSIGN(draft.copy,
              PlaceCopy(context.storage, draft.copy_request, opened, FormatAfter(edits)));
    TableDefinition source = table.definition.value_or(inferred.definition);
    if (!table.catalog) source.partitions = inferred.partitions;
    RC_ASSIGN(draft.catalog_edit, PlanCopyEdit(context.storage, draft.copy_request, table, source,
                                               edits, draft.copy->location));
  } else if (table.catalog && !edits.empty()) {
    RC_ASSIGN(draft.catalog_edit, table.catalog->Plan(edits));
  }
  return {};
}

bool AlignsOrc(std::span<const Engine> engines) {
  return std::ranges::any_of(engines, [](Engine engine) {
    return ReadsByPosition(engine, {}, {.format = FileFormat::kOrc});
  });
}

}  // namespace recolumn
