// Hive's ORC reader, which leaves conversions to the ORC library: 1.5 in Hive 3.1, 1.8 in Hive 4.
#include "engine/conditions.h"
#include "engine/conversions.h"
#include "engine/leaf_rules.h"
#include "engine/time_text.h"

namespace recolumn::engine {
namespace {

using enum Outcome;
using enum TypeKind;

bool IsHive4(const LeafRead& read) { return read.engine == Engine::kHive4; }

bool IsMoment(const Type& type) { return type.kind == kDate || type.kind == kTimestamp; }

// Hive 3.1 knows only the proleptic calendar, but its library prints by the hybrid one.
void AddCalendarRule(LeafRead& read) {
  if (!IsHive4(read) && !read.declared.IsText()) return AddProlepticRule(read);
  if (read.stored.calendar != Calendar::kProleptic || (IsHive4(read) && read.file.names_calendar))
    return;
  read.Scan(kWrong, kOtherCalendar, Before1582(read.stored));
}

void AddAsTextRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.kind == kBinary) return read.Scan(kWrong, "shows bytes in hexadecimal", AnyValue());
  if (stored.IsText()) {
    if (IsHive4(read) && stored.kind == kChar && declared.kind == kChar &&
        stored.length != declared.length) {
      read.Filter(
          kWrong,
          "pads the text in a filter to another length than the stored one, and so loses rows",
          AnyValue());
    }
    return AddCutRule(read);
  }
  if (stored.kind == kFloating) read.Scan(kNull, kNanIsNull, IsNan());
  if (IsHive4(read) && stored == Type::Floating(32))
    read.Scan(kWrong, "shows a float with digits that it does not have", GainsDigits());
  if (IsMoment(stored)) AddCalendarRule(read);
  AddPrintedCutRule(read);
}

void AddAsBinaryRules(LeafRead& read) {
  if (read.stored.kind == kBinary) return;
  if (!read.stored.IsText() || !IsHive4(read)) return read.Refuse();
  read.Scan(kError, "does not read a dictionary of text as binary",
            Condition{}.On(Pages::kDictionary));
  if (read.stored.kind == kChar) read.Scan(kWrong, kRawBytes, AnyValue());
}

void AddAsTimeRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.IsText()) return read.Scan(kNull, kUnconvertedIsNull, SpellsNoTime(declared));
  if (!IsMoment(stored)) {
    if (declared.kind == kDate || stored.kind == kBinary) return read.Refuse();
    return read.Scan(kWrong, kNumberAsTime, AnyValue());
  }
  AddCalendarRule(read);
  if (stored.kind == kTimestamp && declared.kind == kDate)
    read.Scan(kWrong, kDropsTimeOfDay, HasTimeOfDay(stored));
}

}  // namespace

void AddHiveOrcRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.is_instant) return read.Refuse();
  // Spark's own newer types, which Hive takes for the numbers that hold them.
  if (stored.physical == Physical::kInt64) {
    return declared.kind == kDate || declared.kind == kBinary
               ? read.Refuse()
               : read.Scan(kWrong, kTimeAsNumber, AnyValue());
  }
  const bool is_converted = stored.IsText() ? !declared.IsText() : stored.kind != declared.kind;
  if (IsHive4(read) && is_converted && read.place.is_repeated && read.place.is_empty) {
    read.Scan(kError, "fails to convert the elements of arrays that are all empty");
  }
  if (stored.kind == kTimestamp) {
    const bool passes =
        IsHive4(read) && (declared.IsText() || declared.kind == kDecimal || declared.kind == kDate);
    if (!passes || declared.kind != kDecimal) AddArrowFractionRule(read, passes ? kWrong : kError);
  }
  if (IsHive4(read) && stored.kind == kFloating && stored == declared) {
    read.Filter(kWrong, "loses rows in a filter, as NaN spoils the statistics", IsNan());
  }
  if (declared.IsText()) return AddAsTextRules(read);
  if (declared.kind == kBinary) return AddAsBinaryRules(read);
  if (IsMoment(declared)) return AddAsTimeRules(read);
  AddOrcNumberRules(read);
}

}  // namespace recolumn::engine
