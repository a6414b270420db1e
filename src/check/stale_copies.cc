// Spark's own copies of the schema, in the table's parameters and in footers.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "check/alignment.h"
#include "check/rules.h"
#include "engine/predict.h"
#include "schema/hive_type.h"
#include "schema/spark_schema.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

struct Difference {
  FieldPath path;
  std::string text;  // What the copy does.
  bool is_absent = false;

  auto operator<=>(const Difference&) const = default;
};

std::vector<Difference> Differences(const Scene& scene, const Type& truth, const Type& copy) {
  std::vector<Difference> all;
  const Alignment alignment = Align(truth, copy);
  all.reserve(alignment.missing.size());
  for (const LoneField& field : alignment.missing) {
    all.push_back({field.path, fmt::format("lacks column {}", Quoted(field.path)), true});
  }
  for (const LoneField& field : alignment.extra) {
    all.push_back({field.path, fmt::format("still has column {}", Quoted(field.path))});
  }
  for (const FieldPair& pair : alignment.pairs) {
    const Type &copied = *pair.stored, &real = *pair.declared;
    if (!Drifts(copied, real) || (copied.IsText() && real.IsText())) continue;
    all.push_back({pair.path, fmt::format("has column {} as {}, not {}", Quoted(pair.path),
                                          TypeText(copied), TypeText(real))});
  }
  std::erase_if(all, [&](const Difference& difference) { return !scene.Selects(difference.path); });
  return all;
}

/// Adds what Spark does with a shape's files when it goes by `copy`. Returns whether it misreads.
Result<bool> AddEffects(const Scene& scene, const Difference& difference, const Type& copy,
                        const FileShape& shape, Effects& effects) {
  if (difference.is_absent) {
    effects =
        scene.EffectsOf({Outcome::kError, "believes its copy, and finds no such column"}, {}, {});
    return !effects.empty();
  }
  std::vector<Engine> sparks;
  std::ranges::copy_if(scene.subject.engines, std::back_inserter(sparks), IsSpark);
  TableDefinition believed;
  believed.format = shape.format;
  believed.columns = copy;
  believed.provider = "parquet";
  RC_ASSIGN(const auto predictions, PredictRead(sparks, believed, shape));
  bool misreads = false;
  for (const ColumnPrediction& prediction : predictions) {
    if (!Selection{.columns = {difference.path}}.Selects(prediction.path)) continue;
    for (const auto& [engine, verdict] : prediction.verdicts) {
      if (verdict.outcome <= Outcome::kRounded) continue;
      misreads = true;
      if (verdict.outcome <= effects[engine].outcome) continue;
      effects[engine] = {verdict.outcome, "believes its copy, and " + verdict.reason};
    }
  }
  return misreads;
}

Finding TableCopyFinding(const Scene& scene, std::string_view text) {
  Finding finding{.code = FindingCode::kStaleTableCopy,
                  .severity = Severity::kWarning,
                  .message = fmt::format("Spark's copy of the table's schema {}", text)};
  if (scene.subject.source == DefinitionSource::kCatalog) {
    finding.cures = {
        {scene.RepairCommand({}), "brings the copy, and any drifted file, up to date"}};
  }
  return finding;
}

Status FindStaleTableCopy(const Scene& scene, Findings& findings) {
  auto found = SparkSchemaCopy(scene.table);
  if (found && !found->has_value()) return {};
  if (!found) {
    Finding finding = TableCopyFinding(scene, "cannot be read");
    finding.details = {{"found", found.error().what}};
    finding.effects = scene.EffectsOf({Outcome::kError, "cannot load the table"}, {}, {});
    findings.push_back(Finished(std::move(finding)));
    return {};
  }
  std::optional<Type>& copy = *found;
  for (const Field& key : scene.table.partition_keys) {
    std::erase_if(copy->children,
                  [&](const Field& field) { return EqualsIgnoringCase(field.name, key.name); });
  }
  const bool is_believed = scene.table.parameters.contains("spark.sql.sources.provider");
  for (const Difference& difference : Differences(scene, scene.table.columns, *copy)) {
    Finding finding = TableCopyFinding(scene, difference.text);
    finding.column = PathText(difference.path);
    FileList misread;
    for (const ShapeGroup& group : scene.groups) {
      if (!is_believed) break;
      RC_ASSIGN(const bool bad,
                AddEffects(scene, difference, *copy, *group.shape, finding.effects));
      if (bad) Append(misread, group.files);
    }
    findings.push_back(Finished(std::move(finding), misread));
  }
  return {};
}

Status FindStaleFooterCopies(const Scene& scene, Findings& findings) {
  std::map<Difference, std::pair<Effects, FileList>> found;
  for (const auto& [shape, files] : scene.groups) {
    if (shape->spark_schema.empty()) continue;
    // Spark passes over a copy that it cannot parse.
    const auto copy = ParseSparkSchema(shape->spark_schema);
    const auto truth = HiveTypeOf(shape->schema);
    if (!copy || !truth) continue;
    for (const Difference& difference : Differences(scene, *truth, *copy)) {
      auto& [effects, all] = found[difference];
      Append(all, files);
      // Under a catalog, Spark does not look at the footers' copies.
      if (scene.IsInferred()) RC_TRY(AddEffects(scene, difference, *copy, *shape, effects));
    }
  }
  for (const auto& [difference, entry] : found) {
    const auto& [effects, files] = entry;
    findings.push_back(Finished(
        {.code = FindingCode::kStaleFooterCopy,
         .severity = Severity::kWarning,
         .column = PathText(difference.path),
         .message = fmt::format("Spark's copy of the schema in {} {}",
                                Counted(std::ssize(files), "footer"), difference.text),
         .effects = effects,
         .advice = "read the files with a declared schema, or write them again without the copy"},
        files));
  }
  return {};
}

}  // namespace

Status FindStaleCopies(const Scene& scene, Findings& findings) {
  RC_TRY(FindStaleTableCopy(scene, findings));
  return FindStaleFooterCopies(scene, findings);
}

}  // namespace recolumn::check
