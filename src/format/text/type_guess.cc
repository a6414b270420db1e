#include "format/text/type_guess.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cast/characters.h"
#include "cast/date_text.h"
#include "cast/number_text.h"
#include "cast/plain_spelling.h"

namespace recolumn::text_format {
namespace {

using casting::IsPlainSpelling;

// An object with more keys uses them as data.
constexpr size_t kMostMembers = 20'000;
// So few words among values may be a total, a unit or a note.
constexpr int64_t kMostStrays = 2;
constexpr size_t kShortDigits = 18;
constexpr size_t kMostDigits = 38;
constexpr size_t kDigitsOfDouble = 17;

bool IsNullWord(std::string_view text) {
  constexpr std::array<std::string_view, 8> kWords = {"null", "na",  "n/a", "#n/a",
                                                      "none", "nan", "-",   "?"};
  return text.size() <= 4 && std::ranges::contains(kWords, LowerCase(text));
}

void KeepFirst(std::optional<Sighting>& kept, const std::optional<Sighting>& other) {
  if (other && (!kept || *other < *kept)) kept = other;
}

}  // namespace

unsigned TypeGuess::Classify(std::string_view text, bool only_times) {
  if (const auto number = casting::PlainNumber::Of(text)) {
    // A code such as 007 would lose its zeros.
    if (only_times || (number->whole.size() > 1 && number->whole.front() == '0')) return kWords;
    const size_t whole = number->whole == "0" ? 0 : number->whole.size();
    const size_t zeros =
        whole > 0 ? 0 : std::min(number->fraction.find_first_not_of('0'), number->fraction.size());
    whole_digits_ = std::max(whole_digits_, whole);
    scale_ = std::max(scale_, number->fraction.size());
    digits_ = std::max(digits_, whole + number->fraction.size() - zeros);
    if (number->has_exponent) return IsPlainSpelling(Type::Floating(64), text) ? kDouble : kWords;
    return number->fraction.empty() &&
                   (whole <= kShortDigits || IsPlainSpelling(Type::Integer(64), text))
               ? kInteger
               : kDecimal;
  }
  if (IsPlainSpelling(Type::Of(TypeKind::kDate), text)) return kDate;
  if (IsPlainSpelling(Type::Timestamp(), text)) return kTimestamp;
  if (only_times) return 0;
  if (text == "NaN" || text == "Infinity" || text == "-Infinity") return kDouble;
  return IsPlainSpelling(Type::Of(TypeKind::kBoolean), text) ? unsigned{kBoolean} : 0U;
}

void TypeGuess::AddText(std::string_view text, size_t file, int64_t line, bool only_times) {
  if (text.empty() || (seen_ & kWords) != 0) return;
  const unsigned kind = Classify(text, only_times);
  seen_ |= kind;
  values_ += kind != 0 ? 1 : 0;
  if (kind == kDate && !date_) date_ = {file, line, std::string(text)};
  if (kind == 0) AddOdd(casting::WithoutMargins(text), {file, line, std::string(text)}, only_times);
}

void TypeGuess::AddOdd(std::string_view text, Sighting sighting, bool only_times) {
  const auto doubt = [&](unsigned kind, std::string_view advice) {
    seen_ |= kind;
    if (doubtful_) return;
    doubtful_ = std::move(sighting);
    advice_ = advice;
  };
  if (text.empty() || IsNullWord(text)) return doubt(0, "--null-if TEXT");
  unsigned kind = Classify(text, only_times);
  if (casting::Number number; kind == 0 && !only_times && !text.starts_with('+')) {
    const auto parsed = casting::ParseNumber(text, 0, number);
    if (parsed || parsed.error() == casting::Cause::kAmbiguousNumber) {
      const size_t mark = std::min(text.find_last_of(".,"), text.size() - 1);
      whole_digits_ = std::max(whole_digits_, mark + 1);
      scale_ = std::max(scale_, text.size() - mark - 1);
      return doubt(kDecimal, "--decimal-mark MARK");
    }
  }
  if (kind == 0) {
    const auto time = casting::ParseDateText(text);
    if (!time && time.error() == casting::Cause::kAmbiguousDate)
      return doubt(text.contains(':') ? kTimestamp : kDate, "--date-format PATTERN");
    if (!time)
      return doubt(++strays_ > kMostStrays ? unsigned{kWords} : 0U,
                   "--on-invalid null, unless the line is a total or a note that should go");
    kind = text.contains(':') ? kTimestamp : kDate;
  }
  seen_ |= kind;
  if (!odd_) odd_ = std::move(sighting);
}

TypeGuess& TypeGuess::Member(std::string_view name) {
  seen_ |= kObject;
  return Child(name);
}

TypeGuess& TypeGuess::Child(std::string_view name) {
  if (const auto known = places_.find(name); known != places_.end()) return members_[known->second];
  const auto [place, is_new] = places_.try_emplace(LowerCase(name), members_.size());
  if (is_new) {
    names_.push_back(place->first);
    members_.emplace_back();
  }
  places_.emplace(name, place->second);
  return members_[place->second];
}

void TypeGuess::AddNode(const JsonNode& node, size_t file, int64_t line) {
  using Kind = JsonNode::Kind;
  if (members_.size() > kMostMembers) seen_ |= kWords;
  if (node.kind == Kind::kNull || (seen_ & kWords) != 0) return;
  if (node.kind == Kind::kString && node.text.empty()) seen_ |= kWords;
  if (node.kind <= Kind::kString) return AddText(node.text, file, line, node.kind == Kind::kString);
  seen_ |= node.kind == Kind::kArray ? kArray : kObject;
  if (node.kind == Kind::kArray) Child("");
  for (const JsonNode& child : node.children)
    Child(node.kind == Kind::kArray ? "" : child.key).AddNode(child, file, line);
}

void TypeGuess::Merge(const TypeGuess& other) {
  values_ += other.values_;
  strays_ += other.strays_;
  seen_ |= other.seen_ | (strays_ > kMostStrays ? unsigned{kWords} : 0U);
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  scale_ = std::max(scale_, other.scale_);
  digits_ = std::max(digits_, other.digits_);
  KeepFirst(odd_, other.odd_);
  KeepFirst(date_, other.date_);
  KeepFirst(doubtful_, other.doubtful_);
  if (doubtful_ == other.doubtful_) advice_ = other.advice_;
  for (size_t i = 0; i < other.names_.size(); ++i) Child(other.names_[i]).Merge(other.members_[i]);
}

Type TypeGuess::LeafType() const {
  const auto is_only = [&](unsigned kinds) { return seen_ != 0 && (seen_ & ~kinds) == 0; };
  if (is_only(kBoolean)) return Type::Of(TypeKind::kBoolean);
  if (is_only(kInteger)) return Type::Integer(64);
  if (is_only(kDate)) return Type::Of(TypeKind::kDate);
  if (is_only(kDate | kTimestamp)) return Type::Timestamp();
  if (!is_only(kInteger | kDecimal | kDouble)) return Type::Of(TypeKind::kString);
  // So many places come of printing doubles.
  constexpr size_t kMostPlaces = 9;
  const bool fits_double = digits_ <= kDigitsOfDouble && whole_digits_ <= kDigitsOfDouble - 2;
  if (fits_double && ((seen_ & kDouble) != 0 || scale_ > kMostPlaces)) return Type::Floating(64);
  if ((seen_ & kDouble) != 0 || whole_digits_ + scale_ > kMostDigits)
    return Type::Of(TypeKind::kString);
  return Type::Decimal(whole_digits_ + scale_ <= kShortDigits ? kShortDigits : kMostDigits, scale_);
}

Type TypeGuess::Settle(FieldPath& path, std::span<const std::string> files,
                       std::vector<TextRemark>& remarks) const {
  if ((seen_ == kArray || seen_ == kObject) && !doubtful_ && !members_.empty()) {
    Type type = Type::Of(seen_ == kArray ? TypeKind::kArray : TypeKind::kStruct);
    for (size_t i = 0; i < members_.size(); ++i) {
      path.push_back(seen_ == kArray ? "element" : names_[i]);
      Type member = members_[i].Settle(path, files, remarks);
      type.children.push_back({path.back(), std::move(member)});
      path.pop_back();
    }
    return type;
  }
  Type type = strays_ > 0 && strays_ >= values_ ? Type::Of(TypeKind::kString) : LeafType();
  std::optional<Sighting> sighting = odd_;
  if (type.kind == TypeKind::kTimestamp) KeepFirst(sighting, date_);
  if (doubtful_) sighting = doubtful_;
  if (type.IsText() || !sighting) return type;
  remarks.push_back({path, type, !doubtful_, std::string(advice_), files[sighting->file],
                     sighting->line, sighting->value});
  return doubtful_ ? Type::Of(TypeKind::kString) : type;
}

bool LooksLikeValue(std::string_view text) {
  casting::Number number;
  const auto as_number = casting::ParseNumber(text, 0, number);
  const auto as_date = casting::ParseDateText(text);
  return (as_number && number.IsFinite()) || as_date ||
         IsPlainSpelling(Type::Of(TypeKind::kBoolean), text) ||
         as_date.error() == casting::Cause::kAmbiguousDate ||
         (!as_number && as_number.error() == casting::Cause::kAmbiguousNumber);
}

}  // namespace recolumn::text_format
