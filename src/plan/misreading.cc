#include "plan/misreading.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "schema/merge.h"
#include "schema/name_index.h"

namespace recolumn {
namespace {

void ForgetLengths(Type& type) {
  type = type.IsNested() ? std::move(type) : AsStored(type);
  for (Field& child : type.children) ForgetLengths(child.type);
}

Misreading MisreadingOf(const Verdict& verdict) {
  if (verdict.outcome <= Outcome::kRounded) return Misreading::kNone;
  // An error that only some values cause leaves the others free to be wrong.
  return verdict.outcome == Outcome::kError && verdict.certain ? Misreading::kLoud
                                                               : Misreading::kSilent;
}

// Leaves out the faults of fields that stay as and where they were.
Misreading WorstOf(std::span<const ColumnPrediction> predictions, const Type& before,
                   const Type& after) {
  Misreading worst = Misreading::kNone;
  for (const ColumnPrediction& prediction : predictions) {
    const Field* was = FindField(before, prediction.path);
    const Field* now = FindField(after, prediction.path);
    const bool is_same = was != nullptr && now != nullptr && was->type == now->type;
    for (const auto& [engine, verdict] : prediction.verdicts) {
      if (is_same && verdict.cause != Verdict::Cause::kPosition) continue;
      // A calendar belongs to the file, and troubles a fresh reader just as much.
      if (verdict.cause != Verdict::Cause::kCalendar)
        worst = std::max(worst, MisreadingOf(verdict));
    }
  }
  return worst;
}

// Whether a field that `declared` shows is no longer under its name.
bool LosesAField(const Type& declared, const Type& stored, const FieldMapping& mapping) {
  const NameIndex names(stored.children);
  std::vector<const FieldMapping*> by_source(stored.children.size());
  for (const FieldMapping& child : std::views::reverse(mapping.children)) {
    if (child.source != FieldMapping::kAdded) by_source[child.source] = &child;
  }
  for (const Field& field : declared.children) {
    const auto index = names.Find(field.name);
    if (!index) continue;
    const FieldMapping* kept = by_source[*index];
    const Type& source = stored.children[*index].type;
    if (kept == nullptr) {
      if (source.kind != TypeKind::kVoid) return true;
    } else if (!EqualsIgnoringCase(kept->name, field.name) ||
               LosesAField(field.type, source, *kept)) {
      return true;
    }
  }
  return false;
}

}  // namespace

FileShape ShapeAfter(const FileShape& file, const Rewrite& rewrite) {
  FileShape after = file;
  after.schema = MappedType(rewrite.mapping);
  ForgetLengths(after.schema);
  after.null_leaves.clear();
  after.modern_leaves.clear();
  after.spark_schema.clear();
  return after;
}

Result<Misreading> MisreadingOf(std::span<const Engine> engines, const Type& columns,
                                const FileShape& file, const Evidence& evidence) {
  const TableDefinition table{.format = file.format, .columns = columns};
  RC_ASSIGN(const auto predictions, PredictRead(engines, table, file, evidence));
  Misreading worst = Misreading::kNone;
  for (const ColumnPrediction& prediction : predictions) {
    for (const auto& [engine, verdict] : prediction.verdicts) {
      worst = std::max(worst, MisreadingOf(verdict));
    }
  }
  return worst;
}

Result<Misreading> MisreadingAfter(std::span<const Engine> engines, const Type& old_columns,
                                   const FileShape& file, const Rewrite& rewrite) {
  const Type named = NamePlaceholders(file.schema, old_columns);
  if (LosesAField(old_columns, named, rewrite.mapping)) return Misreading::kSilent;
  const FileShape after = ShapeAfter(file, rewrite);
  if (file.format != FileFormat::kParquet) {
    RC_ASSIGN(const auto whole,
              PredictRead(engines, {.format = file.format, .columns = old_columns}, after));
    return WorstOf(whole, named, after.schema);
  }
  Type touched = Type::Struct({});
  const NameIndex old_names(file.schema.children);
  const NameIndex new_names(after.schema.children);
  for (const Field& column : old_columns.children) {
    const auto was = old_names.Find(column.name);
    const auto now = new_names.Find(column.name);
    if (now && (!was || file.schema.children[*was].type != after.schema.children[*now].type)) {
      touched.children.push_back(column);
    }
  }
  const TableDefinition table{.columns = std::move(touched)};
  RC_ASSIGN(auto predictions, PredictRead(engines, table, after));
  // Among a few columns, their places mean nothing.
  std::erase_if(predictions, [&](const ColumnPrediction& prediction) {
    const Field* was = FindField(file.schema, prediction.path);
    const Field* now = FindField(after.schema, prediction.path);
    return was != nullptr && now != nullptr && was->type == now->type;
  });
  return WorstOf(predictions, file.schema, after.schema);
}

}  // namespace recolumn
