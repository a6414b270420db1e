#include "engine/leaf_rules.h"

#include "engine/conditions.h"
#include "engine/conversions.h"

namespace recolumn::engine {
namespace {

using enum Outcome;
using enum TypeKind;

void Add(LeafRead& read, Hazard hazard) {
  const Condition& when = hazard.when;
  if (when.needs_value && read.stored.kind == kVoid) return;
  if (const auto all = RangeOf(read.stored);
      all && when.safe && when.safe->Holds(all->min) && when.safe->Holds(all->max)) {
    return;
  }
  if (when.needs_old_date && read.stored.kind == read.declared.kind) {
    hazard.cause = Verdict::Cause::kCalendar;
  }
  read.hazards.push_back(std::move(hazard));
}

/// False where Athena 1 was not reported to differ from Athena.
bool AddAthena1Rules(LeafRead& read) {
  const Type& stored = read.stored;
  const bool is_shown =
      read.declared.kind == kTimestamp || (stored.kind == kTime && read.declared.kind == kInteger);
  if (stored.physical == Physical::kFixedBytes && stored.kind != kDecimal) {
    read.Scan(kError, "reads fixed-length binary only as a decimal");
  } else if (is_shown && stored.kind == kTime && stored.precision == 3) {
    read.Scan(kWrong, "gives a time of day a date", AnyValue());
  } else if (is_shown && (stored.kind == kTime || stored.kind == kTimestamp) &&
             stored.precision == 6) {
    read.Scan(kWrong, "takes microseconds for milliseconds, 1000 times too large", NotZero());
  } else {
    return false;
  }
  return true;
}

void AddAthenaParquetRules(LeafRead& read) {
  if (read.engine == Engine::kAthena1 && AddAthena1Rules(read)) return;
  if (read.stored.kind == kDecimal && read.declared.IsText()) return read.Refuse();
  AddTrinoParquetRules(read);
}

}  // namespace

void LeafRead::Scan(Outcome outcome, std::string_view reason, Condition when) {
  Add(*this, {outcome, reason, std::move(when)});
}

void LeafRead::Filter(Outcome outcome, std::string_view reason, Condition when) {
  if (place.is_repeated) return;
  Add(*this, {.outcome = outcome, .reason = reason, .when = std::move(when), .by_filter = true});
}

void LeafRead::Refuse() { Scan(kError, "does not read the stored type as the declared one"); }

bool LeafRead::IsFromSpark() const {
  return !file.spark_schema.empty() || file.writer.contains("(Spark ");
}

Hazards LeafHazards(LeafRead read) {
  const bool is_orc = read.file.format == FileFormat::kOrc;
  if (read.file.text) {
    AddTextRules(read);
  } else if (IsHive(read.engine)) {
    is_orc ? AddHiveOrcRules(read) : AddHiveParquetRules(read);
  } else if (IsSpark(read.engine)) {
    is_orc ? AddSparkOrcRules(read) : AddSparkParquetRules(read);
  } else if (is_orc) {
    AddTrinoOrcRules(read);
  } else {
    IsAthena(read.engine) ? AddAthenaParquetRules(read) : AddTrinoParquetRules(read);
  }
  return std::move(read.hazards);
}

void AddByteRules(LeafRead& read) {
  const Type& stored = read.stored;
  const bool is_no_text = stored.kind == kUuid || stored.kind == kInterval;
  if (stored.kind == kDecimal || stored.kind == kFloating ||
      (read.declared.IsText() && is_no_text)) {
    read.Scan(kWrong, kRawBytes, AnyValue());
  } else if (read.declared.IsText() && !stored.IsText()) {
    read.Scan(kWrong, "garbles bytes that are not UTF-8", NotUtf8());
  }
}

void AddCutRule(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (declared.kind != kChar && declared.kind != kVarchar) return;
  const bool is_limited = stored.kind == kChar || stored.kind == kVarchar;
  if (is_limited && stored.length <= declared.length) return;
  read.Scan(kWrong, kCutsText, TooLong(stored, declared));
}

void AddSparkCharRule(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (read.engine != Engine::kSpark33 || declared.kind != kChar) return;
  read.Filter(kWrong, "pads the text in a filter but not the stored one, and so loses rows",
              Unpadded(stored, declared));
}

void AddRoundingRule(LeafRead& read, int digits) {
  constexpr int kSparkDigits = 6;
  const int stored_digits =
      read.IsFromSpark() ? std::min(read.stored.precision, kSparkDigits) : read.stored.precision;
  if (stored_digits <= digits) return;
  read.Scan(kRounded,
            digits == kSparkDigits ? "keeps only microseconds" : "keeps only milliseconds",
            FinerThan(read.stored, digits));
}

void AddArrowFractionRule(LeafRead& read, Outcome outcome) {
  if (!read.file.writer.starts_with("ORC C++")) return;
  read.Scan(outcome, "does not expect the negative nanoseconds that Arrow writes",
            FractionBefore1970());
}

void AddProlepticRule(LeafRead& read) {
  const Type& stored = read.stored;
  if (stored.calendar == Calendar::kProleptic) return;
  read.Scan(kWrong, kOtherCalendar,
            stored.calendar == Calendar::kHybridZoned ? Before1900(stored) : Before1582(stored));
}

void AddPrintedCutRule(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (declared.kind == kString) return;
  Condition when = stored.kind == kTimestamp ? LosesPrintedDigits(stored, declared.length)
                                             : PrintsBeyond(stored, declared.length);
  if (stored.kind == kFloating && stored.bits == 32) {
    // A float prints with its own digits, not with those of the double that holds it here.
    when.hits = [hits = when.hits](Datum value) {
      value.floating =
          std::strtod(fmt::to_string(static_cast<float>(value.floating)).c_str(), nullptr);
      return hits(value);
    };
  }
  read.Scan(kWrong, kCutsText, std::move(when));
}

bool AddOrcNumberRules(LeafRead& read) {
  const Type &stored = read.stored, &declared = read.declared;
  if (stored.kind == kDate || stored.kind == kBinary) {
    read.Refuse();
    return false;
  }
  const bool widens =
      (stored.kind == kInteger || stored.kind == kFloating) && stored.bits <= declared.bits;
  if (stored.kind == declared.kind && (widens || stored.kind == kBoolean)) return false;
  if (stored.kind != kFloating || declared.kind != kFloating)
    read.Scan(kNull, kUnconvertedIsNull, Unconvertible(stored, declared));
  if (stored.kind == kTimestamp) {
    read.Scan(kWrong, kTimeAsNumber, Convertible(stored, declared));
  } else {
    read.Scan(kWrong, kLosesDigits, Inexact(stored, declared));
  }
  return true;
}

}  // namespace recolumn::engine
