// The kernels that read or write text.
#include <array>
#include <chrono>
#include <cstring>

#include "cast/calendar.h"
#include "cast/characters.h"
#include "cast/families.h"
#include "cast/kernel_loop.h"
#include "cast/plain_digits.h"

namespace recolumn::casting {
namespace {

constexpr size_t kMostPlainDigits = 19;

char MarkOf(const CastOptions& options) { return options.decimal_mark == ',' ? ',' : '.'; }

uint64_t PowerOfTen(size_t digits) { return static_cast<uint64_t>(kPowersOfTen[digits]); }

struct PlainNumber {
  bool negative = false;
  uint64_t digits = 0;
  size_t places = 0;
};

// Takes -?digits[.digits], with 19 digits at most.
[[gnu::always_inline]] inline bool ReadPlainNumber(std::string_view text, char mark,
                                                   PlainNumber& number) {
  number.negative = text.starts_with('-');
  text.remove_prefix(number.negative ? 1 : 0);
  if (ReadDigits(text, number.digits)) return true;
  const size_t at = text.rfind(mark);
  uint64_t fraction = 0;
  if (at == std::string_view::npos || text.size() > kMostPlainDigits + 1 ||
      !ReadDigits(text.substr(0, at), number.digits) ||
      !ReadDigits(text.substr(at + 1), fraction)) {
    return false;
  }
  number.places = text.size() - at - 1;
  number.digits = number.digits * PowerOfTen(number.places) + fraction;
  return true;
}

template <typename Out>
Kernel BareDigitsKernel(const Type& to) {
  const auto factor = static_cast<Out>(kPowersOfTen[to.scale]);
  const auto largest = static_cast<uint64_t>(
      std::min<Int128>(Intersect(RangeOf(to), kLaneRange<Out>).max / factor, UINT64_MAX));
  return Loop<std::string_view, Out>([=](std::string_view text, Out& out) {
    uint64_t whole = 0;
    if (!ReadDigits(text, whole) || whole > largest) [[unlikely]]
      return false;
    out = static_cast<Out>(whole) * factor;
    return true;
  });
}

template <typename Out>
Kernel PlainNumberKernel(const Type& to, char mark) {
  // For each count of places that the target has room for, the digits that it holds.
  std::array<Range, kMostPlainDigits + 1> fitting;
  const size_t scale = to.scale;
  for (size_t places = 0; places < fitting.size() && places <= scale; ++places) {
    fitting[places] = Shrink(RangeOf(to), kPowersOfTen[scale - places]);
  }
  return Loop<std::string_view, Out>([=](std::string_view text, Out& out) {
    PlainNumber number;
    if (!ReadPlainNumber(text, mark, number) || number.places > scale) return false;
    const Int128 digits = number.negative ? -Int128{number.digits} : number.digits;
    if (!fitting[number.places].Holds(digits)) return false;
    out = static_cast<Out>(digits * kPowersOfTen[scale - number.places]);
    return true;
  });
}

// Keys and counts are bare digits from first to last, and get the leaner loop.
template <typename Out>
Kernel ToFixedPointKernel(const Type& to, char mark) {
  return [lean = BareDigitsKernel<Out>(to), full = PlainNumberKernel<Out>(to, mark)](
             const ValueBatch& in, size_t first, ValueBatch& out, size_t slot) {
    const size_t done = lean(in, first, out, slot);
    return done + full(in, first + done, out, slot + done);
  };
}

Kernel ToDoubleKernel(char mark) {
  return Loop<std::string_view, double>([mark](std::string_view text, double& out) {
    PlainNumber number;
    if (!ReadPlainNumber(text, mark, number) || number.digits > PowerOfTen(kSureDigitsOfDouble)) {
      return false;
    }
    out = static_cast<double>(number.digits) / static_cast<double>(PowerOfTen(number.places));
    if (number.negative) out = -out;
    return true;
  });
}

[[gnu::always_inline]] inline bool IsAscii(std::string_view text) {
  constexpr size_t kWord = sizeof(uint64_t);
  uint64_t bits = 0;
  for (size_t at = 0; text.size() >= kWord && at < text.size(); at += kWord) {
    uint64_t word = 0;
    std::memcpy(&word, text.data() + std::min(at, text.size() - kWord), kWord);
    bits |= word;
  }
  for (size_t at = 0; text.size() < kWord && at < text.size(); ++at)
    bits |= static_cast<uint8_t>(text[at]);
  return (bits & 0x8080808080808080) == 0;
}

// Takes yyyy-MM-dd, from the time when calendars agree.
[[gnu::always_inline]] inline std::optional<int64_t> ReadIsoDate(std::string_view text) {
  uint64_t year = 0;
  uint64_t month = 0;
  uint64_t day = 0;
  if (text.size() != 10 || text[4] != '-' || text[7] != '-' ||
      !ReadDigits(text.substr(0, 4), year) || !ReadDigits(text.substr(5, 2), month) ||
      !ReadDigits(text.substr(8, 2), day) || year < 1900) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month(month), std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

// Takes HH:mm:ss[.fraction] with at most `precision` places, and counts in the last of them.
std::optional<int64_t> ReadIsoTime(std::string_view text, size_t precision) {
  uint64_t hour = 0;
  uint64_t minute = 0;
  uint64_t second = 0;
  if (text.size() < 8 || text[2] != ':' || text[5] != ':' || !ReadDigits(text.substr(0, 2), hour) ||
      !ReadDigits(text.substr(3, 2), minute) || !ReadDigits(text.substr(6, 2), second) ||
      hour > 23 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  const uint64_t whole = (hour * 3600 + minute * 60 + second) * PowerOfTen(precision);
  if (text.size() == 8) return whole;
  const std::string_view places = text.substr(9);
  uint64_t fraction = 0;
  if (text[8] != '.' || places.size() > precision || !ReadDigits(places, fraction)) {
    return std::nullopt;
  }
  return whole + fraction * PowerOfTen(precision - places.size());
}

Kernel IsoDateKernel() {
  return Loop<std::string_view, int64_t>([](std::string_view text, int64_t& out) {
    const std::optional<int64_t> days = ReadIsoDate(text);
    out = days.value_or(0);
    return days.has_value();
  });
}

// For UTC, where a closing Z changes nothing.
template <typename Out>
Kernel IsoTimestampKernel(const Type& to) {
  return Loop<std::string_view, Out>(
      [range = RangeOf(to), precision = to.precision](std::string_view text, Out& out) {
        if (text.ends_with('Z')) text.remove_suffix(1);
        if (text.size() < 11 || (text[10] != ' ' && text[10] != 'T')) return false;
        const std::optional<int64_t> days = ReadIsoDate(text.substr(0, 10));
        const std::optional<int64_t> time = ReadIsoTime(text.substr(11), precision);
        if (!days || !time) return false;
        const Int128 count = Int128{*days * kSecondsPerDay} * PowerOfTen(precision) + *time;
        out = static_cast<Out>(count);
        return range.Holds(count);
      });
}

// Writes at most 22 characters, backwards from `end`, and returns their start.
char* WriteFixedPoint(int64_t unscaled, int scale, char mark, char* end) {
  uint64_t magnitude = unscaled < 0 ? -static_cast<uint64_t>(unscaled) : unscaled;
  for (int place = 0; place <= scale || magnitude > 0; ++place, magnitude /= 10) {
    if (place == scale && place > 0) *--end = mark;
    *--end = static_cast<char>('0' + magnitude % 10);
  }
  if (unscaled < 0) *--end = '-';
  return end;
}

}  // namespace

Kernel FromTextKernel(const Type& from, const Type& to, const CastOptions& options) {
  if (IsFixedPoint(to)) {
    return WithIntegerLane(
        to, [&]<typename Out>(Out) { return ToFixedPointKernel<Out>(to, MarkOf(options)); });
  }
  if (IsDouble(to)) return ToDoubleKernel(MarkOf(options));
  if (FamilyOf(to) == Family::kMoment && options.date_format.empty()) {
    if (to.kind == TypeKind::kDate) return IsoDateKernel();
    if (!options.time_zone.empty()) return nullptr;
    return WithIntegerLane(to, [&]<typename Out>(Out) { return IsoTimestampKernel<Out>(to); });
  }
  if (FamilyOf(to) != Family::kText || from.kind == TypeKind::kChar) return nullptr;
  return Loop<std::string_view, std::string_view>([to](std::string_view text, auto& out) {
    out = text;
    return (to.kind == TypeKind::kString && IsAscii(text)) || CheckFits(text, to).has_value();
  });
}

Kernel ToTextKernel(const Type& from, const Type& to, const CastOptions& options) {
  if (!IsFixedPoint(from) || from.kind == TypeKind::kBoolean || LaneOf(from) != Lane::kInt64 ||
      from.scale < 0 || from.scale > static_cast<int>(kMostPlainDigits)) {
    return nullptr;
  }
  const size_t longest = to.kind == TypeKind::kString ? SIZE_MAX : to.length;
  return [longest, mark = MarkOf(options), scale = from.scale, is_unsigned = from.is_unsigned](
             const ValueBatch& in, size_t first, ValueBatch& out, size_t slot) {
    size_t done = 0;
    std::array<char, 24> buffer{};
    char* const end = buffer.data() + buffer.size();
    for (; first + done < in.ints.size(); ++done) {
      const int64_t value = in.ints[first + done];
      const std::string_view text(WriteFixedPoint(value, scale, mark, end), end);
      if (text.size() > longest || (is_unsigned && value < 0)) break;
      out.arena.insert(out.arena.end(), text.begin(), text.end());
      out.bytes[slot + done] = text;
    }
    return done;
  };
}

}  // namespace recolumn::casting
