#include "engine/partition_rules.h"

#include <algorithm>

#include "base/text.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

using enum TypeKind;

bool IsUnpadded(const Type& type) { return type.kind == kString || type.kind == kVarchar; }
bool IsDouble(const Type& type) { return type.kind == kFloating && type.bits == 64; }

/// Whether Trino reads a partition under its own type and then converts the values.
bool Converts(const Type& from, const Type& to) {
  if (from.IsNested() || to.IsNested()) {
    const auto fits = [](const Field& a, const Field& b) {
      return EqualsIgnoringCase(a.name, b.name) && Converts(a.type, b.type);
    };
    const auto [a, b] = std::ranges::mismatch(from.children, to.children, fits);
    return from.kind == to.kind && (a == from.children.end() || b == to.children.end());
  }
  if (from == to) return true;
  switch (from.kind) {
    case kString:
    case kVarchar:
      return IsUnpadded(to) || to.kind == kInteger || IsDouble(to) || to.kind == kDate ||
             to.kind == kTimestamp;
    case kChar:
      return to.kind == kChar;
    case kBoolean:
      return IsUnpadded(to);
    case kTimestamp:
      return IsUnpadded(to) || to.kind == kDate;
    case kInteger:
      return IsUnpadded(to) || IsDouble(to) || (to.kind == kInteger && to.bits > from.bits);
    case kFloating:
      return to.kind == kFloating || to.kind == kDecimal || (IsDouble(from) && IsUnpadded(to));
    case kDecimal:
      return IsUnpadded(to) || to.kind == kDecimal || to.kind == kFloating || to.kind == kInteger;
    default:
      return false;
  }
}

Verdict ConversionVerdict(FileFormat format, const Type& from, const Type& to) {
  if (!Converts(from, to)) {
    return {Outcome::kError, true, "refuses a partition whose type it cannot convert"};
  }
  // A filter reaches Parquet's statistics in the table's type, whatever the file holds.
  const bool compares_alike =
      from.IsNested() || (from.IsText() && to.IsText()) ||
      (from.kind == to.kind && from.kind != kFloating && from.scale == to.scale);
  if (format != FileFormat::kParquet || compares_alike) return {};
  if (from.kind == kDecimal && to.kind == kDecimal) {
    return {Outcome::kWrong, true, "filters at the wrong scale, and loses rows"};
  }
  return {Outcome::kError, true, "converts the partition's values, but fails on a filter"};
}

// Hive converts between the two types, but its Parquet reader has then chosen a number's width
// already.
Verdict HiveVerdict(FileFormat format, const Type& from, const Type& to) {
  if (format != FileFormat::kParquet || from.kind != to.kind || from.bits == to.bits) return {};
  return {Outcome::kError, true, "fails on a partition whose numbers have another width"};
}

const Field* PairedColumn(const Type& table, size_t index, const Type& own, bool by_position) {
  if (by_position) return index < own.children.size() ? &own.children[index] : nullptr;
  const auto found = FindChild(own, table.children[index].name);
  return found ? &own.children[*found] : nullptr;
}

void KeepWorse(Verdict& kept, Verdict other) {
  if (other.outcome > kept.outcome) kept = std::move(other);
}

}  // namespace

Result<std::vector<PartitionPrediction>> PredictPartition(std::span<const Engine> engines,
                                                          const TableDefinition& table,
                                                          const Type& own_columns,
                                                          const FileShape* file) {
  std::map<std::pair<const Field*, const Field*>, std::map<Engine, Verdict>> pairs;
  const auto add_pairs = [&](bool by_position, const auto& judge) {
    for (size_t i = 0; const Field& declared : table.columns.children) {
      const Field* own = PairedColumn(table.columns, i++, own_columns, by_position);
      if (own == nullptr || EqualsIgnoringCase(TypeText(own->type), TypeText(declared.type)))
        continue;
      judge(declared, *own, pairs[{&declared, own}]);
    }
  };
  add_pairs(false, [](auto&&...) {});

  const TableDefinition believed{
      .format = table.format, .columns = own_columns, .serde_parameters = table.serde_parameters};
  for (const Engine reader : engines) {
    if (IsSpark(reader)) continue;
    std::vector<ColumnPrediction> reads;
    if (file != nullptr) {
      RC_ASSIGN(reads, PredictRead({&reader, 1}, believed, *file));
    }
    const auto judge = [&](const Field& declared, const Field& own, auto& verdicts) {
      Verdict verdict =
          (IsHive(reader) ? HiveVerdict : ConversionVerdict)(table.format, own.type, declared.type);
      for (const ColumnPrediction& read : reads) {
        Verdict stored = read.verdicts.at(reader);
        if (read.path.front() != own.name || stored.cause != Verdict::Cause::kType) continue;
        stored.reason = "goes by the partition's type, and " + stored.reason;
        KeepWorse(verdict, std::move(stored));
      }
      if (verdict.outcome > Outcome::kRounded) verdicts[reader] = std::move(verdict);
    };
    add_pairs(
        ReadsByPosition(reader, table,
                        file != nullptr && file->text ? *file : FileShape{.format = table.format}),
        judge);
  }
  std::vector<PartitionPrediction> predictions;
  predictions.reserve(pairs.size());
  for (auto& [pair, verdicts] : pairs) {
    predictions.push_back({pair.first, pair.second, std::move(verdicts)});
  }
  return predictions;
}

}  // namespace recolumn
