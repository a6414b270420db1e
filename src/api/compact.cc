#include "api/compact.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "run/catalog_change.h"
#include "schema/table_parameters.h"
#include "table/registered_folders.h"
#include "table/selection.h"

namespace recolumn {
namespace {

Result<Survey> SurveyScope(const Context& context, const OpenedTable& table, Recipe& recipe) {
  RC_ASSIGN(SelectedTable selected,
            SurveySelection(context, table.location, table.definition, {recipe.where}));
  RC_TRY(CheckChangeable(selected.survey, table.definition));
  const RegisteredFolders registered(selected.definition);
  recipe.serdes = SerdesOf(selected.definition);
  recipe.partition_keys = selected.definition.partition_keys;
  recipe.columns_before = recipe.columns_after = selected.definition.columns;
  if (selected.definition.format == FileFormat::kText) {
    return FailAt(ErrorKind::kRefused, table.location,
                  "compact takes Parquet and ORC, and this table is text",
                  "`recolumn convert` comes first");
  }
  std::erase_if(selected.survey.files,
                [&](const DataFile& file) { return !registered.Holds(file.entry.path); });
  return std::move(selected.survey);
}

const TableDefinition* DefinitionOf(const OpenedTable& table) {
  return table.definition ? &*table.definition : nullptr;
}

std::vector<std::string> SummaryOf(const Compaction& compaction) {
  std::map<bool, std::pair<int64_t, int64_t>> counts;
  for (const CompactionJob& job : compaction.jobs) {
    auto& [from, to] = counts[job.tasks.size() > 1];
    from += std::ssize(job.tasks.front().sources);
    to += std::ssize(job.tasks);
  }
  std::vector<std::string> lines;
  lines.reserve(counts.size());
  for (const auto& [splits, count] : counts) {
    lines.push_back(fmt::format("{} {} into {}", splits ? "split" : "merge",
                                Counted(count.first, "file"), WithCommas(count.second)));
  }
  return lines;
}
}  // namespace

Result<PlannedChange> PlanCompact(const Context& context, const CompactRequest& request) {
  ChangeDraft draft;
  Recipe& recipe = draft.recipe;
  recipe = {
      .kind = Recipe::Kind::kCompact, .where = request.where, .target_size = request.target_size};
  RC_ASSIGN(recipe.engines, ParseEngines(request.options.engines));
  RC_ASSIGN(TableRuns opened, OpenRuns(context, request.options.call, Access::kChange));
  const OpenedTable& table = opened.table;
  RC_ASSIGN(const Survey survey, SurveyScope(context, table, recipe));
  if (!survey.files.empty() && survey.files.front().entry.path == table.location) {
    return FailAt(ErrorKind::kUsage, table.location, "compact takes a table, and this is one file",
                  "name its folder");
  }
  RC_ASSIGN(draft.compaction,
            PlanCompaction(context, survey, recipe.target_size, DefinitionOf(table)));
  draft.summary = SummaryOf(*draft.compaction);
  draft.notes = draft.compaction->notes;
  if (!survey.unreadable.empty())
    draft.notes.push_back(Counted(std::ssize(survey.unreadable), "file") +
                          " cannot be read, and will stay; see `recolumn check`");
  if (table.catalog) {
    RC_ASSIGN(draft.catalog_edit, NoEdit(*table.catalog));
  }
  return PlannedChange::Make(context, request.options, std::move(opened), survey, std::move(draft));
}

Status RestageCompaction(const Context& context, RunFolder& run) {
  run.journal.files.clear();
  ++run.journal.takeovers;
  RC_TRY(run.Save(context.storage));
  RC_TRY(run.RemoveUnlisted(context.storage));
  // The buckets are those of the run's own catalog, however the table is named now.
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(context.storage, run));
  RC_ASSIGN(const OpenedTable own,
            OpenTable(context.storage, change.catalog ? change.edit.address : run.Target()));
  RC_ASSIGN(const Survey survey, SurveyScope(context, own, run.journal.recipe));
  RC_ASSIGN(const Compaction compaction,
            PlanCompaction(context, survey, run.journal.recipe.target_size, DefinitionOf(own)));
  return StageCompaction(context, compaction, run);
}

}  // namespace recolumn
