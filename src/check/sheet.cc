#include "check/sheet.h"

#include <algorithm>
#include <limits>

#include "cast/calendar.h"
#include "cast/cast.h"
#include "schema/hive_type.h"

namespace recolumn::check {
namespace {

using enum FindingCode;

constexpr double kLargestExactDouble = 9'007'199'254'740'991.0;

bool CanLose(const FieldPair& pair) {
  const Type &stored = *pair.stored, &declared = *pair.declared;
  if (pair.only_nulls || stored.IsNested() || declared.IsNested()) return false;
  if (declared.kind == TypeKind::kString && stored.kind != TypeKind::kBinary) return false;
  return CommonLeafType(stored, declared) != HiveTypeOf(declared) &&
         CheckCast(stored, RepairedType(stored, declared), {});
}

bool MayHoldLostIntegers(const FieldPair& pair) {
  const TypeKind declared = pair.declared->kind;
  return !pair.only_nulls && pair.stored->kind == TypeKind::kFloating && pair.stored->bits == 64 &&
         (declared == TypeKind::kInteger || declared == TypeKind::kDecimal);
}

bool MayHoldOldDates(const FileShape& shape, const FieldPair& pair) {
  return !pair.only_nulls && pair.stored->calendar != Calendar::kProleptic &&
         !std::ranges::binary_search(shape.modern_leaves, static_cast<int>(pair.leaf));
}

/// The values that mean the same in every calendar.
std::pair<Scalar, Scalar> ModernRange(const Type& type) {
  constexpr int64_t kLast = std::numeric_limits<int64_t>::max();
  if (type.kind == TypeKind::kDate) return {casting::kFirstGregorianDay, kLast};
  Int128 first = type.calendar == Calendar::kHybridZoned ? casting::kFirstDayOf1900
                                                         : casting::kFirstGregorianDay;
  first *= casting::kSecondsPerDay * casting::kPowersOfTen[type.precision];
  if (LaneOf(type) == Lane::kInt128) return {first, Int128{kLast} << 63};
  return {static_cast<int64_t>(std::max<Int128>(first, -kLast)), kLast};
}

FindingCode CodeOf(const Verdict& verdict) {
  if (verdict.outcome == Outcome::kRounded) return kRoundedTime;
  switch (verdict.cause) {
    case Verdict::Cause::kPosition:
      return kReadByPosition;
    case Verdict::Cause::kNameClash:
      return kCaseClash;
    case Verdict::Cause::kLetterCase:
      return kLetterCase;
    case Verdict::Cause::kCalendar:
      return kCalendar;
    default:
      return kTypeMismatch;
  }
}

/// Tells the kinds of trouble with a type apart, as their cures differ.
FindingCode TypeCodeOf(const Reading& reading) {
  const Type &stored = reading.stored, &declared = reading.declared;
  if (!HiveTypeOf(stored) && !stored.IsNested() && DeclarableTypeOf(stored) == declared) {
    return kUnmappedType;
  }
  if (Drifts(stored, declared)) return reading.misfit ? kOverflow : kTypeMismatch;
  const bool limits_length = declared.IsText() && declared.length > 0;
  return limits_length && stored.kind == TypeKind::kString ? kOverflow : kMisreadForm;
}

bool IsInNanoseconds(const FieldPair& pair) {
  return pair.stored->kind == TypeKind::kTimestamp && pair.stored->precision == 9 &&
         pair.declared->kind == TypeKind::kTimestamp;
}

}  // namespace

void Sheet::AddPredictions(std::span<const ColumnPrediction> predictions) {
  for (const FieldPair& pair : alignment_.pairs) {
    if (!pair.only_nulls && Drifts(*pair.stored, *pair.declared)) At(kTypeMismatch, pair.path);
  }
  for (const ColumnPrediction& prediction : predictions) {
    if (!scene_.Selects(prediction.path)) continue;
    for (const auto& [engine, verdict] : prediction.verdicts) {
      if (verdict.outcome == Outcome::kOk) continue;
      Reading& reading = At(CodeOf(verdict), prediction.path, prediction.stored_path);
      reading.effects[engine] = {verdict.outcome, verdict.reason, verdict.certain};
    }
  }
}

bool Sheet::DependsOnStatistics() const {
  return std::ranges::any_of(alignment_.pairs, [&](const FieldPair& pair) {
    return (Drifts(*pair.stored, *pair.declared) && BoundsCanMisfit(*pair.stored, *pair.declared) &&
            CanLose(pair)) ||
           MayHoldLostIntegers(pair) ||
           (MayHoldOldDates(shape_, pair) && pair.stored->physical != Physical::kInt96);
  });
}

Status Sheet::AddValues(FileProbe& probe) {
  for (const FieldPair& pair : alignment_.pairs) {
    if (MayHoldLostIntegers(pair)) {
      RC_ASSIGN(const bool large,
                probe.Exceeds(pair.leaf, -kLargestExactDouble, kLargestExactDouble));
      if (large) At(kLargeDouble, pair.path);
    }
    if (MayHoldOldDates(shape_, pair)) {
      const auto [first, last] = ModernRange(*pair.stored);
      RC_ASSIGN(const bool old, probe.Exceeds(pair.leaf, first, last));
      if (old) At(kCalendar, pair.path);
    }
    Reading* reading = Find(kTypeMismatch, pair.path);
    if (reading == nullptr || !(CanLose(pair) || IsInNanoseconds(pair))) continue;
    RC_ASSIGN(reading->misfit, probe.TryConversion(pair.leaf, *pair.stored,
                                                   RepairedType(*pair.stored, *pair.declared)));
  }
  return {};
}

std::vector<Reading> Sheet::Take() {
  for (Reading& reading : readings_) {
    if (reading.code == kTypeMismatch) reading.code = TypeCodeOf(reading);
  }
  return std::move(readings_);
}

Reading* Sheet::Find(FindingCode code, const FieldPath& path) {
  const auto found = std::ranges::find_if(readings_, [&](const Reading& reading) {
    return reading.code == code && reading.path == path;
  });
  return found == readings_.end() ? nullptr : &*found;
}

Reading& Sheet::At(FindingCode code, const FieldPath& path, const FieldPath& stored_path) {
  if (Reading* known = Find(code, path)) return *known;
  Reading& reading = readings_.emplace_back(code, path);
  const auto pair = std::ranges::find(alignment_.pairs, path, &FieldPair::path);
  if (pair != alignment_.pairs.end()) {
    reading.declared = *pair->declared;
    reading.stored = *pair->stored;
    return reading;
  }
  if (const Field* field = FindField(scene_.table.columns, path)) reading.declared = field->type;
  if (const Field* field = FindField(shape_.schema, stored_path)) reading.stored = field->type;
  return reading;
}

}  // namespace recolumn::check
