// Hive's row-by-row Parquet reader. It picks a converter by the stored type, and fails when a value
// turns out not to be of the declared one.
#include <cmath>
#include <span>

#include "engine/conditions.h"
#include "engine/conversions.h"
#include "engine/leaf_rules.h"

namespace recolumn::engine {
namespace {

using enum Outcome;
using enum TypeKind;

bool IsHive4(const LeafRead& read) { return read.engine == Engine::kHive4; }

bool IsNumber(const Type& type) {
  return type.kind == kInteger || type.kind == kFloating || type.kind == kDecimal;
}

void Fail(LeafRead& read) {
  read.Scan(kError, "does not read the stored type as the declared one", AnyValue());
}

void AddCalendarRule(LeafRead& read) {
  if (!IsHive4(read)) return AddProlepticRule(read);
  // Hive 4 takes a count of days, and INT96, for hybrid unless the file says otherwise in Hive's
  // way.
  const bool takes_hybrid = read.stored.kind == kDate ? !read.file.names_calendar
                                                      : read.stored.physical == Physical::kInt96;
  if (!takes_hybrid && read.stored.kind == kTimestamp) return AddProlepticRule(read);
  if (takes_hybrid && read.stored.calendar == Calendar::kProleptic)
    read.Scan(kWrong, kOtherCalendar, Before1582(read.stored));
}

// Whatever is stored in an integer and is neither a decimal nor a date is taken for that integer.
void AddIntegerRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (!IsNumber(declared) && !declared.IsText()) return Fail(read);
  if (stored.kind != kInteger) {
    if (declared.IsText()) return read.Scan(kWrong, kTimeAsNumber, AnyValue());
    read.Scan(kNull, kUnconvertedIsNull, Unconvertible(Type::Integer(64), declared));
    return read.Scan(kWrong, kTimeAsNumber, Convertible(Type::Integer(64), declared));
  }
  const size_t first = read.hazards.size();
  if (declared.IsText()) {
    AddPrintedCutRule(read);
  } else {
    read.Scan(kNull, kUnconvertedIsNull, Unconvertible(stored, declared));
    // On its way to a double, an INT32 passes through a float.
    const bool is_narrow = declared.kind == kFloating && stored.physical == Physical::kInt32;
    read.Scan(kWrong, kLosesDigits, Inexact(stored, is_narrow ? Type::Floating(32) : declared));
  }
  if (!stored.is_unsigned) return;
  const Condition is_large = TopBitSet(stored);
  for (Hazard& hazard : std::span(read.hazards).subspan(first)) {
    hazard.when.hits = [is_large, hits = hazard.when.hits](const Datum& value) {
      return !is_large.hits(value) && hits(value);
    };
  }
  read.Scan(kNull, "shows NULL for an unsigned value past the signed range", is_large);
}

void AddAsNumberRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.kind == kFloating && declared.kind == kFloating) {
    read.Scan(kNull, kUnconvertedIsNull, Values("NaN or an infinity", [](const Datum& value) {
                return !std::isfinite(value.floating);
              }));
  } else {
    read.Scan(kNull, kUnconvertedIsNull, Unconvertible(stored, declared));
  }
  const bool is_whole = declared.kind == kInteger;
  read.Scan(is_whole ? kNull : kWrong, is_whole ? kUnconvertedIsNull : kLosesDigits,
            Inexact(stored, declared));
}

void AddFloatingRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (declared.kind == kFloating && declared.bits >= stored.bits) return;
  if (declared.IsText()) return AddPrintedCutRule(read);
  IsNumber(declared) && IsHive4(read) ? AddAsNumberRules(read) : Fail(read);
}

void AddIntegerDecimalRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (!IsHive4(read) || !IsNumber(declared)) return Fail(read);
  if (declared.kind != kDecimal) {
    AddAsNumberRules(read);
    if (stored.scale > 0)
      read.Filter(kWrong, "loses rows in a filter, as it misreads the statistics", NotZero());
    return;
  }
  const Range range = RangeOf(declared).value_or(Range{});
  read.Scan(kNull, kUnconvertedIsNull, Outside("a value out of range", range));
  if (stored.scale == declared.scale) return;
  read.Scan(kWrong, "reads a decimal's digits at the declared scale",
            Values("a value other than 0", [=](const Datum& value) {
              return value.integer != 0 && range.Holds(value.integer);
            }));
}

void AddDecimalRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.physical == Physical::kInt32 || stored.physical == Physical::kInt64)
    return AddIntegerDecimalRules(read);
  const bool is_read =
      declared.IsText() || declared.kind == kDecimal || (IsHive4(read) && IsNumber(declared));
  // Whether such a value fits cannot be told from its lane.
  if (!is_read || !RangeOf(stored)) return Fail(read);
  if (!declared.IsText()) return AddAsNumberRules(read);
  AddPrintedCutRule(read);
  if (IsHive4(read) && stored.physical == Physical::kBytes)
    read.Filter(kWrong, "loses rows in a filter, as it misreads the statistics", AnyValue());
}

void AddBytesRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.kind != kString || !stored.annotation.empty()) {
    return declared.kind == kString || declared.kind == kBinary ? AddByteRules(read) : Fail(read);
  }
  if (!declared.IsText()) return Fail(read);
  AddCutRule(read);
  if (IsHive4(read) && declared.kind == kChar)
    read.Filter(kWrong, "strips the text in a filter but not the stored one, and so loses rows",
                EndsInSpace());
}

void AddInt96Rules(LeafRead& read) {
  const Type& declared = read.declared;
  if (IsHive4(read) && declared == Type::Integer(64))
    return read.Scan(kWrong, kTimeAsNumber, AnyValue());
  if (!declared.IsText() && declared.kind != kTimestamp) return Fail(read);
  AddCalendarRule(read);
  if (declared.IsText()) AddPrintedCutRule(read);
}

}  // namespace

void AddHiveParquetRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.kind == kVoid) return;
  if (IsHive4(read) && declared.kind == kTimestamp && stored.physical == Physical::kInt64) {
    return stored.kind == kTimestamp ? AddCalendarRule(read) : read.Refuse();
  }
  if (stored.kind == kDecimal) return AddDecimalRules(read);
  if (stored.kind == kDate) return declared.kind == kDate ? AddCalendarRule(read) : Fail(read);
  switch (stored.physical) {
    case Physical::kBoolean:
      if (declared.kind != kBoolean) declared.IsText() ? AddPrintedCutRule(read) : Fail(read);
      return;
    case Physical::kInt32:
    case Physical::kInt64:
      return AddIntegerRules(read);
    case Physical::kInt96:
      return AddInt96Rules(read);
    case Physical::kFloat:
    case Physical::kDouble:
      return AddFloatingRules(read);
    default:
      return AddBytesRules(read);
  }
}

}  // namespace recolumn::engine
