#include "api/repair.h"

#include <algorithm>
#include <deque>

#include "api/whole_table.h"
#include "base/path.h"
#include "plan/stored_form.h"
#include "run/scope.h"
#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/table_parameters.h"

namespace recolumn {
namespace {

// With no catalog, nobody has said what a time or a uuid should become.
void LeaveUnmapped(Type& type) {
  if (!type.IsNested()) type = HiveTypeOf(type).value_or(Type());
  for (Field& child : type.children) LeaveUnmapped(child.type);
}

// What the files have in common once the late ones have got the changes that they missed.
Type InferColumns(const Survey& survey, const TableDefinition& inferred,
                  std::span<const PastRun> runs) {
  std::set<const FileShape*> seen;
  std::deque<Type> replayed_schemas;
  std::vector<MergeInput> inputs;
  for (const DataFile& file : survey.files) {
    const FileShape& shape = *file.shape;
    if (shape.format != inferred.format || !seen.insert(&shape).second) continue;
    if (const Replayed replayed = Replay(shape.schema, runs); !replayed.runs.empty()) {
      inputs.push_back({&replayed_schemas.emplace_back(MappedType(replayed.mapping))});
    } else {
      inputs.push_back({&shape.schema, shape.null_leaves});
    }
  }
  Type columns = MergeSchemas(inputs).schema;
  LeaveUnmapped(columns);
  return columns;
}

// A partition gets the table's columns only if all its files are brought to them.
CureScope CureScopeOf(const Selection& selection, const SurveyFilter& scope) {
  CureScope cure{.columns = selection.columns};
  if (selection.since_ns) {
    cure.covers = [](const std::string&) { return false; };
  } else if (!selection.where.empty()) {
    cure.covers = [reads = scope.reads](const std::string& folder) {
      return reads({JoinPath(folder, "any")});
    };
  }
  return cure;
}

}  // namespace

Result<PlannedChange> PlanRepair(const Context& context, const RepairRequest& request) {
  const Selection& selection = request.selection;
  ChangeDraft draft;
  Recipe& recipe = draft.recipe;
  recipe = {.kind = Recipe::Kind::kRepair,
            .settings = request.options.settings,
            .quarantines = request.quarantine,
            .where = selection.where,
            .since_ns = selection.since_ns,
            .only_columns = selection.columns};
  RC_ASSIGN(recipe.engines, ParseEngines(request.options.engines));
  RC_ASSIGN(TableRuns opened, OpenRuns(context, request.options.call, Access::kChange));
  const OpenedTable& table = opened.table;
  // An inferred schema comes from all the files, whichever are selected.
  const Selection listed = table.definition ? selection : Selection{.columns = selection.columns};
  RC_ASSIGN(SelectedTable selected,
            SurveySelection(context, table.location, table.definition, listed));
  Survey& survey = selected.survey;
  RC_TRY(CheckChangeable(survey, table.definition));

  draft.past_runs = PastRunsOf(opened.runs, table);
  recipe.serdes = SerdesOf(selected.definition);
  recipe.aligns = AlignsOrc(recipe.engines);
  recipe.lowers_names = std::ranges::any_of(recipe.engines, IsHive);
  recipe.partition_keys = selected.definition.partition_keys;
  recipe.timestamps = UsualTimestampForm(survey, selection.columns, recipe.engines);
  if (table.definition) {
    recipe.columns_after = table.definition->columns;
  } else {
    recipe.columns_after = survey.text_guess
                               ? survey.text_guess->columns
                               : InferColumns(survey, selected.definition, draft.past_runs);
    // Months spelled 01 to 12 are inferred as text, and "month >= 9" still means their numbers.
    for (Field& key : recipe.partition_keys) key.type = key.type.IsText() ? Type() : key.type;
  }
  const TableDefinition keyed{.partition_keys = recipe.partition_keys};
  RC_ASSIGN(const SurveyFilter scope,
            ScopeOf(recipe, table.location, table.definition.value_or(keyed)));
  const auto is_out = [&](const auto& file) { return scope.reads && !scope.reads(file.entry); };
  std::erase_if(survey.files, is_out);
  std::erase_if(survey.unreadable, is_out);
  if (table.catalog) {
    RC_ASSIGN(draft.catalog_edit, table.catalog->PlanCure(CureScopeOf(selection, scope)));
  }
  recipe.columns_before = recipe.columns_after;
  for (const PastRun& run : draft.past_runs) recipe.replays.push_back(run.id);
  return PlannedChange::Make(context, request.options, std::move(opened), survey, std::move(draft));
}

}  // namespace recolumn
