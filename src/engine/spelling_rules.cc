#include "engine/spelling_rules.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "cast/calendar.h"
#include "cast/plain_spelling.h"
#include "engine/conditions.h"
#include "engine/conversions.h"
#include "engine/leaf_rules.h"

namespace recolumn::engine {
namespace {

using enum Outcome;
using enum TypeKind;

// Takes so many digits, and then one of `separators` unless that is empty.
std::optional<int> TakeNumber(std::string_view& text, size_t least, size_t most,
                              std::string_view separators = {}) {
  const size_t length = std::min(text.find_first_not_of("0123456789"), text.size());
  if (length < least || length > most ||
      (!separators.empty() && (length == text.size() || !separators.contains(text[length]))))
    return std::nullopt;
  int number = 0;
  const std::string_view digits = text.substr(0, length);
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  text.remove_prefix(length + (separators.empty() ? 0 : 1));
  return number;
}

std::optional<casting::CivilDate> TakeDate(std::string_view& text) {
  const auto year = TakeNumber(text, 4, 4, "-");
  const auto month = year ? TakeNumber(text, 1, 2, "-") : std::nullopt;
  const auto day = month ? TakeNumber(text, 1, 2) : std::nullopt;
  return day ? std::optional(casting::CivilDate{*year, *month, *day}) : std::nullopt;
}

class SpellingReader {
 public:
  SpellingReader(Engine engine, const TextDialect& dialect, const Type& declared)
      : engine_(engine),
        declared_(declared),
        is_json_(dialect.IsJson()),
        is_lenient_(is_json_ &&
                    (engine == Engine::kHive4 || dialect.kind == TextDialect::Kind::kOpenxJson)) {}

  Outcome Read(std::string_view text, bool is_bare) const {
    switch (declared_.kind) {
      case kBoolean:
        return ReadBoolean(text, is_bare);
      case kInteger:
      case kFloating:
        return is_json_ ? ReadJsonNumber(text, is_bare) : ReadNumber(text);
      case kDecimal:
        return ReadDecimal(text);
      case kDate:
        return ReadDate(text);
      case kTimestamp:
        return ReadTimestamp(text);
      default:
        return ReadText(text, is_bare);
    }
  }

 private:
  bool IsTrino() const { return !IsSpark(engine_) && !IsHive(engine_); }

  Outcome AsJava(std::string_view text, const Type& type) const {
    const Type string = Type::Of(kString);
    if (Unconvertible(string, type).hits({.bytes = text})) return kNull;
    return Inexact(string, type).hits({.bytes = text}) ? kWrong : kOk;
  }

  Outcome ReadNumber(std::string_view text) const {
    if (declared_.kind == kFloating) {
      const bool has_suffix = text.size() > 1 && std::string_view("dDfF").contains(text.back());
      return has_suffix && AsJava(text.substr(0, text.size() - 1), declared_) != kNull
                 ? kWrong
                 : AsJava(text, declared_);
    }
    // An integer ends at a point that only digits follow.
    const size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    if (fraction.find_first_not_of("0123456789") != std::string_view::npos) return kNull;
    if ((point > 0 || fraction.empty()) && AsJava(text.substr(0, point), declared_) == kNull)
      return kNull;
    return fraction.find_first_not_of('0') == std::string_view::npos ? kOk : kWrong;
  }

  Outcome ReadJsonNumber(std::string_view text, bool is_bare) const {
    if ((!is_bare || text == "true" || text == "false") && !is_lenient_) return kError;
    if (is_bare && (text == "true" || text == "false")) return kOk;
    if (declared_.kind == kFloating) return AsJava(text, declared_) == kOk ? kOk : kWrong;
    const Outcome as_whole = AsJava(text, Type::Decimal(casting::kMaxDigits, 0));
    double value = 0;
    const std::string_view digits = Trim(text).substr(Trim(text).starts_with('+') ? 1 : 0);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    const Range range = SignedRange(declared_.bits);
    const bool fits = as_whole != kNull && value >= static_cast<double>(range.min) &&
                      value <= static_cast<double>(range.max);
    if (!fits) return is_lenient_ ? kWrong : kError;
    return as_whole;
  }

  Outcome ReadDecimal(std::string_view text) const {
    if (is_json_ && text.empty()) return kOk;
    const bool trims = is_json_ ? !IsTrino() : engine_ == Engine::kHive4;
    if (!trims && Trim(text) != text) return kNull;
    const Outcome outcome = AsJava(text, declared_);
    const bool overflows = outcome == kNull && casting::PlainNumber::Of(text);
    return overflows && is_json_ && IsTrino() ? kError : outcome;
  }

  Outcome ReadBoolean(std::string_view text, bool is_bare) const {
    const bool is_plain = casting::IsPlainSpelling(declared_, text);
    if (!is_json_) return is_plain ? kOk : kNull;
    // Whatever is not taken for true is false.
    if (text == "0" || EqualsIgnoringCase(Trim(text), "false")) return kOk;
    if (engine_ == Engine::kHive4)
      return Trim(text) == "true" || (is_bare && text == "1") ? kOk : kWrong;
    return is_plain ? kOk : kWrong;
  }

  Outcome ReadDate(std::string_view text) const {
    const Outcome unread = is_json_ ? kError : kNull;
    if (!IsSpark(engine_)) text = Trim(text);
    const auto date = TakeDate(text);
    const std::string_view allowed = IsSpark(engine_) ? "" : engine_ == Engine::kHive4 ? " T" : " ";
    if (!date || (!text.empty() && !allowed.contains(text.front()))) return unread;
    if (casting::DaysOf(*date))
      return text.find_first_of("123456789") == std::string_view::npos ? kOk : kWrong;
    // A day that does not exist runs over into the next month.
    return engine_ == Engine::kHive4 || (IsSpark(engine_) && (date->month > 12 || date->day > 31))
               ? unread
               : kWrong;
  }

  Outcome ReadTimestamp(std::string_view text) const {
    const Outcome unread = is_json_ && engine_ != Engine::kHive4 ? kError : kNull;
    if (text.empty()) return unread == kNull ? kOk : unread;
    text = Trim(text);
    const auto date = TakeDate(text);
    const bool has_gap = text.starts_with(' ') || (text.starts_with('T') && !IsSpark(engine_));
    if (!date || !has_gap) return unread;
    text.remove_prefix(1);
    const auto hour = TakeNumber(text, 1, 2, ":");
    const auto minute = hour ? TakeNumber(text, 1, 2, ":") : std::nullopt;
    const auto second = minute ? TakeNumber(text, 1, 2) : std::nullopt;
    const std::string_view fraction = text.substr(text.starts_with('.') ? 1 : 0);
    if (!second || fraction.size() > 9 ||
        fraction.find_first_not_of("0123456789") != std::string_view::npos)
      return unread;
    if (!casting::DaysOf(*date) || *hour > 23 || *minute > 59 || *second > 59)
      return engine_ == Engine::kHive4 ? kNull : kWrong;
    const size_t digits = IsHive(engine_) ? 9 : IsSpark(engine_) ? 6 : 3;
    return fraction.find_first_not_of('0', digits) == std::string_view::npos ? kOk : kRounded;
  }

  Outcome ReadText(std::string_view text, bool is_bare) const {
    if (is_bare && (text.starts_with('{') || text.starts_with('[')) && !is_lenient_)
      return IsTrino() ? kError : kWrong;
    return casting::IsPlainSpelling(declared_, text) ? kOk : kWrong;
  }

  Engine engine_;
  const Type& declared_;
  bool is_json_;
  bool is_lenient_;  // It takes a JSON value of one kind for another.
};

// Only Athena parses the fields of OpenCSVSerde, and it takes dates for counts since 1970.
Outcome ReadCsv(Engine engine, const Type& declared, std::string_view text) {
  if (declared.IsText() || !IsAthena(engine))
    return casting::IsPlainSpelling(Type::Of(kString), text) ? kOk : kWrong;
  const bool is_moment = declared.kind == kDate || declared.kind == kTimestamp;
  return casting::IsPlainSpelling(is_moment ? Type::Integer(64) : declared, text) ? kOk : kError;
}

}  // namespace

Outcome ReadSpelling(Engine engine, const TextDialect& dialect, const Type& declared,
                     std::string_view text, bool is_bare) {
  if (dialect.kind == TextDialect::Kind::kCsv) return ReadCsv(engine, declared, text);
  return SpellingReader(engine, dialect, declared).Read(text, is_bare);
}

std::string_view SpellingReason(Outcome outcome) {
  constexpr std::array<std::string_view, 5> kReasons = {
      "", "keeps fewer digits of a second", kUnconvertedIsNull, "cuts, rounds or garbles the value",
      "fails on the value"};
  return kReasons[static_cast<size_t>(outcome)];
}

void AddTextRules(LeafRead& read) {
  // Under the type that the file was described with, its lines are judged one by one.
  if (read.stored == read.declared) return;
  const bool is_bare = read.stored.kind <= kDecimal;
  for (const Outcome outcome : {kNull, kWrong, kError}) {
    const auto hits = [=, engine = read.engine, dialect = read.file.text->dialect,
                       declared = read.declared](const Datum& value) {
      return ReadSpelling(engine, dialect, declared, value.bytes, is_bare) == outcome;
    };
    read.Scan(outcome, SpellingReason(outcome), Values("a value in another spelling", hits));
  }
}

}  // namespace recolumn::engine
