#include "engine/conditions.h"

#include "cast/calendar.h"
#include "cast/characters.h"

namespace recolumn::engine {
namespace {

using casting::kPowersOfTen;

constexpr Int128 kLargest = static_cast<Int128>(~UInt128{0} >> 1);

int StoredBits(const Type& stored) { return stored.physical == Physical::kInt32 ? 32 : 64; }

Condition Before(std::string_view text, int64_t day, const Type& stored) {
  Condition when = Outside(text, {day * UnitsPerDay(stored), kLargest});
  when.needs_old_date = true;
  return when;
}

}  // namespace

Range SignedRange(int bits) {
  const Int128 half = Int128{1} << (bits - 1);
  return {-half, half - 1};
}

std::optional<Range> RangeOf(const Type& type) {
  if (type.kind == TypeKind::kBoolean) return Range{0, 1};
  if (type.kind == TypeKind::kInteger) {
    return type.is_unsigned ? Range{0, (Int128{1} << type.bits) - 1} : SignedRange(type.bits);
  }
  if (type.kind != TypeKind::kDecimal || type.precision > casting::kMaxDigits) return std::nullopt;
  return Range{1 - kPowersOfTen[type.precision], kPowersOfTen[type.precision] - 1};
}

Int128 UnitsPerDay(const Type& stored) {
  if (stored.kind != TypeKind::kTimestamp) return 1;
  return casting::kSecondsPerDay * kPowersOfTen[stored.precision];
}

Condition AnyValue() { return {.needs_value = true, .text = "any value"}; }

Condition Values(std::string_view text, std::function<bool(const Datum&)> hits,
                 std::optional<Range> safe) {
  return {.needs_value = true, .hits = std::move(hits), .safe = safe, .text = text};
}

Condition Outside(std::string_view text, Range safe) {
  return Values(text, [safe](const Datum& value) { return !safe.Holds(value.integer); }, safe);
}

Condition NotZero() { return Outside("a value other than 0", {0, 0}); }

Condition TopBitSet(const Type& stored) {
  const Range safe =
      stored.is_unsigned ? SignedRange(StoredBits(stored)) : Range{-kLargest, kLargest};
  return Outside("a value past the signed range", safe);
}

Condition BitsOutside(const Type& stored, Range range) {
  const Int128 modulus = Int128{1} << StoredBits(stored);
  const bool wraps = stored.is_unsigned;
  const auto hits = [=](const Datum& value) {
    const bool is_negative = wraps && value.integer >= modulus / 2;
    return !range.Holds(is_negative ? value.integer - modulus : value.integer);
  };
  return Values("a value out of range", hits, range);
}

Condition NotUtf8() {
  return Values("bytes that are not UTF-8",
                [](const Datum& value) { return !casting::CountCodePoints(value.bytes); });
}

Condition EndsInSpace() {
  return Values("padded text", [](const Datum& value) { return value.bytes.ends_with(' '); });
}

Condition TooLong(const Type& stored, const Type& declared) {
  const bool is_padded = stored.kind == TypeKind::kChar || declared.kind == TypeKind::kChar;
  const size_t length = declared.length;
  return Values("text that is too long", [=](const Datum& value) {
    const std::string_view text = is_padded ? casting::WithoutPadding(value.bytes) : value.bytes;
    return text.size() > length && casting::CountCodePoints(text).value_or(text.size()) > length;
  });
}

Condition Unpadded(const Type& stored, const Type& declared) {
  // ORC's readers strip the padding of a stored char.
  const bool is_stripped = stored.kind == TypeKind::kChar;
  const size_t length = declared.length;
  return Values("text that is shorter than declared", [=](const Datum& value) {
    const std::string_view text = is_stripped ? casting::WithoutPadding(value.bytes) : value.bytes;
    return casting::CountCodePoints(text).value_or(text.size()) < length;
  });
}

Condition Before1582(const Type& stored) {
  return Before("a value before 1582-10-15", casting::kFirstGregorianDay, stored);
}

Condition Before1900(const Type& stored) {
  return Before("a value before 1900", casting::kFirstDayOf1900, stored);
}

Condition FinerThan(const Type& stored, int digits) {
  const Int128 step = kPowersOfTen[stored.precision - digits];
  return Values("a finer fraction", [=](const Datum& value) { return value.integer % step != 0; });
}

Condition HasTimeOfDay(const Type& stored) {
  const Int128 day = UnitsPerDay(stored);
  return Values("a time of day", [=](const Datum& value) { return value.integer % day != 0; });
}

Condition FractionBefore1970() {
  return Values(
      "a fraction of a second before 1970, from Arrow's writer",
      [](const Datum& value) { return value.integer % kPowersOfTen[9] < 0; }, Range{0, kLargest});
}

}  // namespace recolumn::engine
