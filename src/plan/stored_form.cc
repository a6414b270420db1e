#include "plan/stored_form.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"

namespace recolumn {
namespace {

constexpr int kMostInt32Digits = 9;
constexpr int kMostInt64Digits = 18;
constexpr int kNanos = 9;
constexpr int kMicros = 6;

int BytesForDigits(int digits) {
  return static_cast<int>(std::ceil((digits * std::log2(10.0) + 1) / 8));
}

Type DecimalForm(Type type, const Type& current) {
  const bool was_decimal = current.kind == TypeKind::kDecimal;
  if (was_decimal && current.precision == type.precision && current.scale == type.scale) {
    return current;
  }
  const bool was_integer =
      current.physical == Physical::kInt32 || current.physical == Physical::kInt64;
  if (was_decimal && was_integer && type.precision <= kMostInt64Digits) {
    type.physical = type.precision <= kMostInt32Digits ? current.physical : Physical::kInt64;
    return type;
  }
  // Hive 3 reads no other form.
  type.physical = Physical::kFixedBytes;
  type.length = BytesForDigits(type.precision);
  // With the old width, only the annotation changes. Engines hold short decimals in 8 bytes.
  const int widest = type.precision <= kMostInt64Digits ? 8 : 16;
  if (was_decimal && current.length <= widest) type.length = std::max(type.length, current.length);
  return type;
}

Type TimestampFormOf(Type type, const Type& current, TimestampForm form) {
  if (current.kind == TypeKind::kTimestamp) {
    form = {current.precision, current.is_instant, current.physical == Physical::kInt96};
  }
  if (type.precision != 0) {
    form.is_int96 = false;
  } else {
    // Spark cannot read nanoseconds in INT64.
    type.precision = form.is_int96 ? kNanos : std::min(form.precision, kMicros);
  }
  type.physical = form.is_int96 ? Physical::kInt96 : Physical::kInt64;
  type.is_instant = form.is_instant;
  return type;
}

Physical PlainPhysicalOf(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return Physical::kBoolean;
    case TypeKind::kInteger:
      return type.bits == 64 ? Physical::kInt64 : Physical::kInt32;
    case TypeKind::kFloating:
      return type.bits == 64 ? Physical::kDouble : Physical::kFloat;
    case TypeKind::kVoid:
    case TypeKind::kDate:
      return Physical::kInt32;
    default:
      return Physical::kBytes;
  }
}

}  // namespace

Type StoredFormOf(const Type& target, const Type& current, const TimestampForm& timestamps,
                  const FileShape& file) {
  if (file.format != FileFormat::kParquet) {
    Type type = target;
    if (type.kind == TypeKind::kTimestamp && type.precision == 0) type.precision = kNanos;
    if (type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp)
      type.calendar = CalendarFor(type, file.calendar, file.calendar);
    return type;
  }
  if (target.kind == TypeKind::kDecimal) return DecimalForm(target, current);
  Type type = target;
  if (type.kind == TypeKind::kTimestamp) {
    type = TimestampFormOf(type, current, timestamps);
  } else {
    type.physical = PlainPhysicalOf(type);
  }
  if (type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp) {
    type.calendar = CalendarFor(type, file.calendar, file.int96_calendar);
  }
  return type;
}

TimestampForm UsualTimestampForm(const Survey& survey, std::span<const FieldPath> preferred,
                                 std::span<const Engine> engines) {
  std::map<const FileShape*, int64_t> files_by_shape;
  for (const DataFile& file : survey.files) ++files_by_shape[file.shape.get()];
  // In preferred columns, and in all.
  std::map<TimestampForm, std::pair<int64_t, int64_t>> counts;
  for (const auto& [shape, files] : files_by_shape) {
    if (shape->format != FileFormat::kParquet) continue;
    for (const Leaf& leaf : LeavesOf(shape->schema)) {
      const Type& type = *leaf.type;
      if (type.kind != TypeKind::kTimestamp) continue;
      auto& count = counts[{type.precision, type.is_instant, type.physical == Physical::kInt96}];
      const auto is_this = [&](const FieldPath& path) {
        return std::ranges::equal(path, leaf.path, EqualsIgnoringCase);
      };
      if (std::ranges::any_of(preferred, is_this)) count.first += files;
      count.second += files;
    }
  }
  if (!counts.empty()) {
    return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })
        ->first;
  }
  // No other form holds all of ORC's timestamps, and Hive 3 reads no other.
  const bool has_orc = std::ranges::any_of(
      files_by_shape, [](const auto& entry) { return entry.first->format == FileFormat::kOrc; });
  if (has_orc || std::ranges::contains(engines, Engine::kHive31)) return {kNanos, true, true};
  return {};
}

}  // namespace recolumn
