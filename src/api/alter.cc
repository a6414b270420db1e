#include "api/alter.h"

#include <algorithm>

#include "api/catalog_only.h"
#include "api/whole_table.h"
#include "base/text.h"
#include "engine/predict.h"
#include "plan/stored_form.h"
#include "schema/hive_type.h"
#include "schema/table_parameters.h"
#include "table/infer.h"
#include "table/survey.h"

namespace recolumn {
namespace {

ChangeScope ChangeScopeOf(const OpenedTable& table, const InferredTable& inferred) {
  const TableDefinition& definition = table.definition ? *table.definition : inferred.definition;
  ChangeScope scope{.schema = table.definition ? definition.columns : inferred.merged.schema,
                    .stored = NamePlaceholders(inferred.merged.schema, definition.columns),
                    .bucket_columns = definition.bucket_columns,
                    .table = table.name};
  for (const Field& key : definition.partition_keys) scope.partition_keys.push_back(key.name);
  return scope;
}

// Whether some engine reads Parquet by position. Changes go by name, so the two have to agree.
Result<bool> IsReadByPosition(const Recipe& recipe, const TableDefinition& table,
                              const Survey& survey) {
  std::set<const FileShape*> seen;
  bool by_position = false;
  for (const DataFile& file : survey.files) {
    const auto goes_by_position = [&](Engine engine) {
      return ReadsByPosition(engine, table, *file.shape);
    };
    if (file.shape->format != FileFormat::kParquet || !seen.insert(file.shape.get()).second ||
        std::ranges::none_of(recipe.engines, goes_by_position)) {
      continue;
    }
    by_position = true;
    const auto& stored = file.shape->schema.children;
    const auto& declared = table.columns.children;
    const auto [a, b] =
        std::ranges::mismatch(stored, declared, EqualsIgnoringCase, &Field::name, &Field::name);
    if (a == stored.end() || b == declared.end()) continue;
    return FailAt(
        ErrorKind::kRefused, file.entry.path,
        "this table is read by position, and this file calls the column " + b->name + " " + a->name,
        "give the file the table's names first, with RENAME COLUMN on its own path");
  }
  return by_position;
}

}  // namespace

Result<PlannedChange> PlanAlter(const Context& context, const AlterRequest& request) {
  const ChangeOptions& options = request.options;
  ChangeDraft draft{.copy_request = request.copy};
  Recipe& recipe = draft.recipe;
  RC_ASSIGN(recipe.engines, ParseEngines(options.engines));
  RC_ASSIGN(TableRuns opened, OpenRuns(context, options.call, Access::kChange));
  const OpenedTable& table = opened.table;
  if (request.catalog_only && (!table.catalog || !request.copy.out.empty())) {
    return Fail(ErrorKind::kUsage, "--catalog-only needs a table with a catalog, and no --out",
                "name the table's .sql file; `recolumn crawl` writes one");
  }
  RC_ASSIGN(const Survey survey, SurveyToChange(context, table, request.copy, request.hints));

  const InferredTable inferred = InferTable(survey);
  const ChangeScope scope = ChangeScopeOf(table, inferred);
  RC_ASSIGN(ResolvedChanges resolved, ResolveChanges(request.changes, scope));
  draft.summary = std::move(resolved.summary);
  const TableDefinition& definition = table.definition ? *table.definition : inferred.definition;
  recipe.serdes = SerdesOf(definition);
  recipe.aligns = table.catalog && AlignsOrc(recipe.engines);
  recipe.lowers_names = table.catalog && definition.provider.empty();
  recipe.partition_keys = definition.partition_keys;
  recipe.columns_before = DeclarableTypeOf(scope.schema);
  recipe.columns_after = DeclarableTypeOf(resolved.schema);
  recipe.edits = std::move(resolved.edits);
  recipe.settings = options.settings;
  std::vector<FieldPath> edited;
  edited.reserve(recipe.edits.size());
  for (const Edit& edit : recipe.edits) edited.push_back(edit.path);
  recipe.timestamps = UsualTimestampForm(survey, edited, recipe.engines);

  if (request.catalog_only) {
    recipe.kind = Recipe::Kind::kCatalogOnly;
    RC_TRY(CheckCatalogOnly(context, recipe, *table.definition, survey));
  } else if (table.catalog && request.copy.out.empty()) {
    std::vector<Engine> readers = recipe.engines;
    if (options.engines.empty()) readers.insert(readers.end(), {Engine::kHive31, Engine::kHive4});
    RC_ASSIGN(draft.catalog_alone,
              PredictCatalogAlone(context, readers, recipe, *table.definition, survey));
    RC_ASSIGN(recipe.writes_added, IsReadByPosition(recipe, *table.definition, survey));
  } else {
    recipe.writes_added = true;
    if (!request.copy.switches && request.copy.as.empty() &&
        std::ranges::contains(recipe.edits, Edit::Kind::kComment, &Edit::kind)) {
      draft.notes.emplace_back("comments belong to a catalog, and none is changed here");
    }
  }
  const bool is_csv =
      definition.format == FileFormat::kText && definition.dialect.kind == TextDialect::Kind::kCsv;
  const auto is_typed = [](const Edit& edit) {
    return (edit.kind == Edit::Kind::kRetype || edit.kind == Edit::Kind::kAdd) &&
           edit.type.kind != TypeKind::kString;
  };
  if (table.catalog && is_csv && std::ranges::any_of(recipe.edits, is_typed)) {
    draft.notes.emplace_back(
        "under OpenCSVSerde, Hive and Spark show every column as text, and Trino refuses other "
        "types; `recolumn convert` afterwards gives a typed table");
  }
  RC_TRY(PlanCatalogAndCopy(context, opened, inferred, draft));
  return PlannedChange::Make(context, options, std::move(opened), survey, std::move(draft));
}

}  // namespace recolumn
