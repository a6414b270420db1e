#include "api/convert.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "api/whole_table.h"
#include "base/path.h"
#include "base/text.h"
#include "cast/column_options.h"
#include "plan/rewrite.h"
#include "plan/stored_form.h"
#include "schema/field_lookup.h"
#include "schema/hive_type.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"
#include "table/infer.h"

namespace recolumn {
namespace {

// A column whose values were in doubt gets its type once an option settles them.
Status SettleGuess(const TextGuess& guess, ChangeDraft& draft) {
  Recipe& recipe = draft.recipe;
  for (const TextRemark& remark : guess.remarks) {
    if (remark.is_certain) continue;
    RC_ASSIGN(const CastOptions options,
              OptionsFor(recipe.settings, NameableColumns(recipe), {&remark.column, 1}));
    const bool is_time =
        remark.meant.kind == TypeKind::kDate || remark.meant.kind == TypeKind::kTimestamp;
    const bool names_spelling = is_time ? !options.date_format.empty() : options.decimal_mark != 0;
    const bool names_null = !options.null_if.empty() || options.null_on_invalid;
    const bool needs_spelling = remark.advice.starts_with("--d");
    if (needs_spelling ? names_spelling : names_null) {
      *TypeAt(recipe.columns_after, remark.column) = remark.meant;
    } else {
      draft.notes.push_back(fmt::format(
          "{} stays text because of line {} of {}; it becomes {} with {}", PathText(remark.column),
          remark.line, remark.file, TypeText(remark.meant), remark.advice));
    }
  }
  std::vector<std::string> columns;
  columns.reserve(recipe.columns_after.children.size());
  for (const Field& column : recipe.columns_after.children)
    columns.push_back(NameText(column.name) + ' ' + TypeText(column.type));
  draft.summary.push_back("the columns that all rows suggest: " + Join(columns, ", "));
  if (guess.doubts_header)
    draft.notes.emplace_back(
        "the first line is taken for a header; if it is a row, pass --header-lines 0");
  if (guess.is_padded) draft.notes.emplace_back(kPaddedFields);
  return {};
}

void AddNotes(const OpenedTable& table, ChangeDraft& draft) {
  const TableSerdes& serdes = draft.recipe.serdes;
  if (!table.catalog && draft.copy_request.out.empty())
    draft.notes.emplace_back(
        "no catalog is changed here, so any table over these files needs the new format too");
  if (table.catalog && serdes.usual.format == FileFormat::kText &&
      serdes.usual.dialect.kind == TextDialect::Kind::kCsv) {
    draft.notes.emplace_back(
        "OpenCSVSerde shows every column as text; from now on, engines show the declared types");
  }
}
}  // namespace

Result<PlannedChange> PlanConvert(const Context& context, const ConvertRequest& request) {
  const std::string format = LowerCase(request.format);
  if (format != "parquet" && format != "orc")
    return Fail(ErrorKind::kUsage, "--to takes parquet or orc", "see `recolumn convert --help`");
  const ChangeOptions& options = request.options;
  ChangeDraft draft{.copy_request = request.copy};
  Recipe& recipe = draft.recipe;
  recipe = {.kind = Recipe::Kind::kConvert,
            .edits = {{.kind = Edit::Kind::kFormat, .text = format}},
            .drops_undeclared = request.drops_undeclared,
            .settings = options.settings};
  RC_ASSIGN(recipe.engines, ParseEngines(options.engines));
  RC_ASSIGN(TableRuns opened, OpenRuns(context, options.call, Access::kChange));
  const OpenedTable& table = opened.table;
  RC_ASSIGN(const Survey survey, SurveyToChange(context, table, request.copy, request.hints));

  InferredTable inferred = InferTable(survey);
  const TableDefinition& definition = table.definition ? *table.definition : inferred.definition;
  recipe.serdes = SerdesOf(definition);
  recipe.partition_keys = definition.partition_keys;
  recipe.columns_before = recipe.columns_after = definition.columns;
  recipe.aligns = AlignsOrc(recipe.engines) && (table.catalog || format == "orc");
  recipe.lowers_names = definition.provider.empty();
  // Hive 3 may read whatever its metastore holds.
  std::vector<Engine> readers = recipe.engines;
  if (options.engines.empty() && table.catalog && SchemeOf(table.catalog->address()) == "hive")
    readers.push_back(Engine::kHive31);
  recipe.timestamps = UsualTimestampForm(survey, {}, readers);
  if (table.definition) {
    draft.past_runs = PastRunsOf(opened.runs, table);
    for (const PastRun& run : draft.past_runs) recipe.replays.push_back(run.id);
  }
  std::set<std::string> formats = {FormatName(definition.format)};
  for (const DataFile& file : survey.files) formats.insert(FormatName(file.shape->format));
  if (formats.size() > 1) formats.erase(format);
  draft.summary = {fmt::format("{} -> {}", fmt::join(formats, " and "), format)};
  if (survey.text_guess) {
    // The guess has the partition keys that files hold too, which the definition leaves out.
    recipe.columns_before = recipe.columns_after = survey.text_guess->columns;
    RC_TRY(SettleGuess(*survey.text_guess, draft));
    for (Field& column : inferred.definition.columns.children)
      column = *FindField(recipe.columns_after, {column.name});
  }
  AddNotes(table, draft);
  RC_TRY(PlanCatalogAndCopy(context, opened, inferred, draft));
  return PlannedChange::Make(context, options, std::move(opened), survey, std::move(draft));
}

}  // namespace recolumn
