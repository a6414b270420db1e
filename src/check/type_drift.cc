// Columns that files store in another type than the declared one, or in a form that is misread.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cast/cast.h"
#include "check/alignment.h"
#include "check/rules.h"
#include "engine/predict.h"
#include "schema/field_lookup.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

using enum FindingCode;

/// The files that store a column in one type, and hold values in it.
struct Holding {
  const Type* type;
  FileList files;
};

/// Cures act on a whole column, so its readings share them.
struct DriftedColumn {
  std::vector<const Reading*> readings;
  std::vector<Holding> holdings;

  const FieldPath& path() const { return readings.front()->path; }
  const Type& declared() const { return readings.front()->declared; }
};

bool NeedsRewrite(const Type& stored, const Type& target) {
  return Drifts(stored, target) || stored.is_unsigned;
}

/// `repair` can take these to a form that every engine reads.
bool HasPlainerForm(const Type& stored) {
  return stored.is_unsigned || (stored.kind == TypeKind::kTimestamp && stored.precision == 9 &&
                                stored.physical == Physical::kInt64);
}

std::map<FieldPath, DriftedColumn> DriftedColumns(const Scene& scene, const Readings& readings) {
  std::map<FieldPath, DriftedColumn> columns;
  for (const Reading& reading : readings.columns) {
    if (reading.code == kTypeMismatch || reading.code == kOverflow ||
        reading.code == kMisreadForm) {
      columns[reading.path].readings.push_back(&reading);
    }
  }
  if (columns.empty()) return columns;
  for (const auto& [shape, files] : scene.groups) {
    const Alignment alignment = Align(scene.table.columns, shape->schema, shape->null_leaves);
    for (const FieldPair& pair : alignment.pairs) {
      const auto column = columns.find(pair.path);
      if (column == columns.end() || pair.only_nulls) continue;
      std::vector<Holding>& holdings = column->second.holdings;
      auto holding = std::ranges::find_if(
          holdings, [&](const Holding& known) { return *known.type == *pair.stored; });
      if (holding == holdings.end()) holding = holdings.insert(holding, {pair.stored});
      Append(holding->files, files);
    }
  }
  return columns;
}

/// The one type that holds the values of all the files, if there is one.
std::optional<Type> TypeOfFiles(const DriftedColumn& column) {
  if (column.declared().IsNested() || column.holdings.empty()) return std::nullopt;
  std::optional<Type> common = Type();
  for (const Holding& holding : column.holdings) {
    if (common) common = CommonLeafType(*common, *holding.type);
  }
  return common ? HiveTypeOf(*common) : std::nullopt;
}

Result<bool> AllEnginesRead(const Scene& scene, const FieldPath& path, const Type& type) {
  TableDefinition changed = scene.table;
  *TypeAt(changed.columns, path) = type;
  for (const ShapeGroup& group : scene.groups) {
    RC_ASSIGN(const auto predictions, PredictRead(scene.subject.engines, changed, *group.shape));
    for (const ColumnPrediction& prediction : predictions) {
      for (const auto& [engine, verdict] : prediction.verdicts) {
        if (prediction.path == path && verdict.outcome > Outcome::kRounded) return false;
      }
    }
  }
  return true;
}

std::string EngineList(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.subject.engines.size());
  for (const Engine engine : scene.subject.engines) names.emplace_back(EngineName(engine));
  return Join(names, ",");
}

/// Takes the files to be right, and the declared type to be wrong.
Result<std::optional<Cure>> CureByDeclaring(const Scene& scene, const DriftedColumn& column) {
  const std::optional<Type> type = TypeOfFiles(column);
  if (scene.subject.source != DefinitionSource::kCatalog || !type ||
      type == HiveTypeOf(column.declared())) {
    return std::nullopt;
  }
  Cure cure{scene.RetypeCommand(column.path(), *type), "changes only the catalog"};
  if (scene.subject.selection.NarrowsFiles()) {
    cure.cost = "changes the catalog, and any file of the whole table that differs";
    return cure;
  }
  FileList others;
  for (const Holding& holding : column.holdings) {
    if (NeedsRewrite(*holding.type, *type)) Append(others, holding.files);
  }
  RC_ASSIGN(const bool readable, AllEnginesRead(scene, column.path(), *type));
  if (readable) {
    cure.command += " --catalog-only";
    if (scene.subject.engines != ParseEngines({})) cure.command += " --engine " + EngineList(scene);
  } else if (!others.empty()) {
    cure.cost = "changes the catalog, and rewrites " + FilesAndBytes(others);
  }
  return cure;
}

/// The option with which a conversion gives up what does not fit, and what that costs.
std::optional<std::pair<std::vector<std::string>, std::string>> Concession(
    const DriftedColumn& column) {
  bool rounds = false;
  bool nulls = false;
  for (const Reading* reading : column.readings) {
    if (!reading->misfit) continue;
    const std::string& reason = reading->misfit->reason;
    if (reason.contains("--round MODE")) {
      rounds = true;
    } else if (reason.contains("--on-invalid null")) {
      nulls = true;
    } else {
      return std::nullopt;
    }
  }
  std::pair<std::vector<std::string>, std::string> concession;
  auto& [options, cost] = concession;
  if (rounds) options = {"--round", "half-even"};
  if (nulls) options.insert(options.end(), {"--on-invalid", "null"});
  if (rounds) cost += ", and rounds values";
  if (nulls) cost += ", and makes values that do not fit NULL";
  return concession;
}

/// Takes the declared type to be right. Otherwise says why the files cannot simply be converted.
std::expected<Cure, std::string> CureByConverting(const Scene& scene, const DriftedColumn& column) {
  FileList files;
  for (const Reading* reading : column.readings) {
    const Type& stored = reading->stored;
    const Status possible = CheckCast(stored, RepairedType(stored, reading->declared), {});
    if (!possible) {
      return std::unexpected(fmt::format("{}; {}", possible.error().what, possible.error().next));
    }
    if (reading->code != kMisreadForm || HasPlainerForm(stored)) Append(files, reading->files);
  }
  const auto concession = Concession(column);
  if (!concession) return std::unexpected("run repair with the option that the values need");
  auto [options, loss] = *concession;
  const std::string cost = fmt::format("rewrites {}{}", FilesAndBytes(files), loss);
  if (scene.subject.source == DefinitionSource::kProposed) {
    std::string command = scene.RetypeCommand(column.path(), column.declared());
    if (!options.empty()) command += ' ' + Join(options, " ");
    return Cure{command, cost};
  }
  options.insert(options.begin(), {"--column", PathText(column.path())});
  return Cure{scene.RepairCommand(options), cost};
}

std::string MessageOf(const Scene& scene, const Reading& reading) {
  const std::string column = Quoted(reading.path);
  const std::string declared = TypeText(reading.declared);
  if (reading.code == kOverflow) {
    return fmt::format("column {} {} values that do not fit {}", column,
                       reading.misfit ? "holds" : "may hold", declared);
  }
  const std::string files = Counted(std::ssize(reading.files), "file");
  if (reading.code == kMisreadForm) {
    return fmt::format("column {} is stored as {} in {}, which not every engine reads", column,
                       StoredTypeText(reading.stored), files);
  }
  return fmt::format("column {} is {} in {}, but {} {}", column, TypeText(reading.stored), files,
                     scene.IsInferred() ? "the table as a whole has" : "declared as", declared);
}

Finding DriftFinding(const Scene& scene, const Reading& reading) {
  const Severity least = reading.misfit ? Severity::kWarning : Severity::kNote;
  Finding finding = FindingOf(reading, least, MessageOf(scene, reading));
  finding.details = {{scene.IsInferred() ? "inferred" : "declared", TypeText(reading.declared)},
                     {"stored", StoredTypeText(reading.stored)}};
  if (const auto& misfit = reading.misfit) {
    std::string found = fmt::format("{} {}", misfit->example, misfit->reason);
    if (misfit->count > 1) found += fmt::format(" ({} in all)", Counted(misfit->count, "value"));
    finding.details.emplace_back("found", std::move(found));
  }
  return finding;
}

}  // namespace

Status FindTypeDrift(const Scene& scene, const Readings& readings, Findings& findings) {
  for (const auto& [path, column] : DriftedColumns(scene, readings)) {
    RC_ASSIGN(const std::optional<Cure> declaring, CureByDeclaring(scene, column));
    const auto converting = CureByConverting(scene, column);
    const bool loses_values = std::ranges::contains(column.readings, kOverflow, &Reading::code);
    for (const Reading* reading : column.readings) {
      Finding& finding = findings.emplace_back(DriftFinding(scene, *reading));
      if (reading->code == kMisreadForm && !HasPlainerForm(reading->stored)) {
        finding.advice = "write the files again with another writer, or use the other engines";
        continue;
      }
      if (converting) {
        finding.cures.push_back(*converting);
      } else {
        finding.advice = converting.error();
      }
      if (!declaring || reading->code == kMisreadForm) continue;
      // The cure that keeps every value comes first.
      finding.cures.insert(loses_values ? finding.cures.begin() : finding.cures.end(), *declaring);
    }
  }
  return {};
}

}  // namespace recolumn::check
