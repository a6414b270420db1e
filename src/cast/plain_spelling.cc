#include "cast/plain_spelling.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "cast/characters.h"
#include "cast/date_text.h"
#include "cast/families.h"

namespace recolumn::casting {
namespace {

std::string_view TakeDigits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

bool IsPlainMoment(std::string_view text, bool has_time) {
  // 9 stands for any digit.
  constexpr std::string_view kPattern = "9999-99-99 99:99:99.999999999";
  constexpr size_t kDate = 10, kSeconds = 19;
  const bool has_length =
      has_time ? text.size() >= kSeconds && text.size() != kSeconds + 1 : text.size() == kDate;
  const auto fits = [](char found, char wanted) {
    return wanted == '9' ? found >= '0' && found <= '9' : found == wanted;
  };
  return has_length && std::ranges::equal(text, kPattern.substr(0, text.size()), fits) &&
         ParseDateText(text);
}

bool IsPlainDecimal(const Type& type, PlainNumber number) {
  while (number.whole.starts_with('0')) number.whole.remove_prefix(1);
  while (number.fraction.ends_with('0')) number.fraction.remove_suffix(1);
  return !number.has_exponent && std::ssize(number.whole) <= type.precision - type.scale &&
         std::ssize(number.fraction) <= type.scale;
}

template <typename T>
std::optional<T> Parse(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace

std::optional<PlainNumber> PlainNumber::Of(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  PlainNumber number{TakeDigits(text)};
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.fraction = TakeDigits(text);
    if (number.fraction.empty()) return std::nullopt;
  }
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(text.size() > 1 && (text[1] == '-' || text[1] == '+') ? 2 : 1);
    number.has_exponent = true;
    if (TakeDigits(text).empty()) return std::nullopt;
  }
  return text.empty() && !number.whole.empty() ? std::optional(number) : std::nullopt;
}

bool IsPlainSpelling(const Type& type, std::string_view text) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return EqualsIgnoringCase(text, "true") || EqualsIgnoringCase(text, "false");
    case TypeKind::kInteger: {
      const auto value = Parse<int64_t>(text);
      return value && RangeOf(type).Holds(*value);
    }
    case TypeKind::kFloating:
      return PlainNumber::Of(text) &&
             (type.bits == 64 ? Parse<double>(text).has_value() : Parse<float>(text).has_value());
    case TypeKind::kDecimal: {
      const auto number = PlainNumber::Of(text);
      return number && IsPlainDecimal(type, *number);
    }
    case TypeKind::kDate:
    case TypeKind::kTimestamp:
      return IsPlainMoment(text, type.kind == TypeKind::kTimestamp);
    default:
      return CheckFits(type.kind == TypeKind::kChar ? WithoutPadding(text) : text, type)
          .has_value();
  }
}

}  // namespace recolumn::casting
