// Spark's ORC reader. The ORC library converts between most types, but Spark builds filters for
// the file's type out of the table's values.
#include "engine/conditions.h"
#include "engine/conversions.h"
#include "engine/leaf_rules.h"
#include "engine/time_text.h"

namespace recolumn::engine {
namespace {

using enum Outcome;
using enum TypeKind;

constexpr std::string_view kFilterFails = "fails to apply a filter to the stored type";

bool IsJavaNumber(const Type& type) { return type.kind == kInteger || type.kind == kFloating; }

void AddCalendarRule(LeafRead& read) {
  // Spark takes the calendar for hybrid unless the file says otherwise.
  if (read.stored.calendar != Calendar::kProleptic || read.file.names_calendar) {
    return;
  }
  read.Scan(kWrong, kOtherCalendar, Before1582(read.stored));
}

void AddAsNumberRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (!AddOrcNumberRules(read)) return;
  if (stored.kind == kTimestamp && declared.kind != kDecimal) AddArrowFractionRule(read, kError);
  const bool can_filter = declared.kind == kDecimal
                              ? IsJavaNumber(stored) || stored.kind == kDecimal
                              : IsJavaNumber(stored) && IsJavaNumber(declared);
  if (!can_filter) read.Filter(kError, kFilterFails, Convertible(stored, declared));
}

void AddAsTextRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.IsText()) return AddSparkCharRule(read);
  if (stored.kind == kBinary) return read.Scan(kWrong, "shows bytes in hexadecimal", AnyValue());
  if (stored.kind == kFloating) read.Scan(kNull, kNanIsNull, IsNan());
  if (stored == Type::Floating(32)) {
    read.Scan(kWrong, "shows a float with digits that it does not have", GainsDigits());
  }
  if (stored.kind == kDate || stored.kind == kTimestamp) AddCalendarRule(read);
  if (stored.kind == kTimestamp) AddArrowFractionRule(read, kWrong);
  // A filter on a char reaches the file only in Spark 3.3, and only if its text fits.
  if (declared.kind != kChar) {
    read.Filter(kError, kFilterFails, AnyValue());
  } else if (read.engine == Engine::kSpark33) {
    read.Filter(kError, kFilterFails, PrintsWithin(stored, declared.length));
  }
}

void AddAsBinaryRules(LeafRead& read) {
  if (read.stored.kind == kBinary) return;
  if (!read.stored.IsText()) return read.Refuse();
  read.Scan(kError, "does not read a dictionary of text as binary",
            Condition{}.On(Pages::kDictionary));
  if (read.stored.kind == kChar) read.Scan(kWrong, kRawBytes, AnyValue());
  read.Filter(kError, kFilterFails, AnyValue());
}

void AddTextAsTimeRules(LeafRead& read) {
  read.Scan(kNull, kUnconvertedIsNull, SpellsNoTime(read.declared));
  read.Filter(kError, kFilterFails, SpellsTime(read.declared));
}

void AddAsTimeRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.IsText()) return AddTextAsTimeRules(read);
  if (stored.kind != kDate && stored.kind != kTimestamp) {
    if (declared.kind == kDate || stored.kind == kBinary) return read.Refuse();
    return read.Scan(kWrong, kNumberAsTime, AnyValue());
  }
  AddCalendarRule(read);
  if (stored.kind != declared.kind) read.Filter(kError, kFilterFails, AnyValue());
  if (stored.kind == kDate) return;
  if (declared.kind == kDate) return read.Scan(kWrong, kDropsTimeOfDay, HasTimeOfDay(stored));
  AddArrowFractionRule(read, kError);
  if (read.IsFromSpark()) return;
  AddRoundingRule(read, 6);
  Condition is_cut = FinerThan(stored, 6);
  is_cut.needs_bad_bound = true;
  read.Filter(kWrong, "loses rows in a filter, whose microseconds fall short of the statistics",
              std::move(is_cut));
}

}  // namespace

void AddSparkOrcRules(LeafRead& read) {
  const Type& declared = read.declared;
  if (read.stored.is_instant) return read.Refuse();
  // Spark's own newer types, which it keeps in a plain 64-bit column.
  if (read.stored.physical == Physical::kInt64) {
    return IsJavaNumber(declared) ? read.Scan(kWrong, kTimeAsNumber, AnyValue()) : read.Refuse();
  }
  const bool is_converted =
      read.stored.IsText() ? !declared.IsText() : read.stored.kind != declared.kind;
  if (is_converted && read.place.is_repeated && read.place.is_empty) {
    read.Scan(kError, "fails to convert the elements of arrays that are all empty");
  }
  if (declared.IsText()) return AddAsTextRules(read);
  if (declared.kind == kBinary) return AddAsBinaryRules(read);
  if (declared.kind == kDate || declared.kind == kTimestamp) return AddAsTimeRules(read);
  AddAsNumberRules(read);
}

}  // namespace recolumn::engine
