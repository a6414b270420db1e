#include "cast/cast.h"

#include <fmt/format.h>

#include <algorithm>

#include "cast/date_format.h"
#include "cast/families.h"
#include "cast/stages.h"
#include "cast/value.h"
#include "cast/zone.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

using casting::DateFormat;
using casting::Family;
using casting::FamilyOf;

// Stands for a pair that CheckCast fails.
class RefusingCast final : public Cast {
 public:
  RefusingCast(const Error& why, const Type& to)
      : reason_(fmt::format("{}; {}", why.what, why.next)), lane_(LaneOf(to)) {}

  void Apply(const ValueBatch& in, ValueBatch& out, std::vector<Rejection>& rejections) override {
    rejections.clear();
    for (uint32_t i = 0; i < in.size(); ++i) rejections.push_back({i, false, reason_});
    casting::Resize(out, lane_, 0);
  }

  bool KeepsValues() const override { return false; }
  bool KeepsOrder() const override { return false; }

 private:
  std::string reason_;
  Lane lane_;
};

class Chain final : public Cast {
 public:
  explicit Chain(std::vector<std::unique_ptr<Cast>> stages)
      : stages_(std::move(stages)), between_(stages_.size() - 1) {}

  void Apply(const ValueBatch& in, ValueBatch& out, std::vector<Rejection>& rejections) override {
    rejections.clear();
    for (size_t i = 0; i < stages_.size(); ++i) {
      stages_[i]->Apply(i == 0 ? in : between_[i - 1], i < between_.size() ? between_[i] : out,
                        later_);
      if (!later_.empty()) MergeLater(rejections);
    }
  }

  bool KeepsValues() const override { return std::ranges::all_of(stages_, &Cast::KeepsValues); }
  bool KeepsOrder() const override { return std::ranges::all_of(stages_, &Cast::KeepsOrder); }

 private:
  // A stage numbers its values without those that earlier stages left out.
  void MergeLater(std::vector<Rejection>& earlier) {
    merged_.clear();
    size_t passed = 0;
    for (Rejection rejection : later_) {
      while (passed < earlier.size() && earlier[passed].index <= rejection.index + passed) {
        merged_.push_back(earlier[passed++]);
      }
      rejection.index += passed;
      merged_.push_back(rejection);
    }
    merged_.insert(merged_.end(), earlier.begin() + passed, earlier.end());
    earlier.swap(merged_);
  }

  std::vector<std::unique_ptr<Cast>> stages_;
  std::vector<ValueBatch> between_;
  std::vector<Rejection> later_;
  std::vector<Rejection> merged_;
};

std::string_view AdviceFor(const Type& from, const Type& to) {
  if (from.IsNested() || to.IsNested()) return "change the fields inside it one by one";
  if (!casting::HasMeaning(from, Type::Of(TypeKind::kString))) return "convert it to binary";
  if (to.kind == TypeKind::kBinary) return "to store its text, convert it to string first";
  return "choose another type; string holds every value";
}

// Checks the options that every pair may be given, and returns the date format, if any.
Result<std::optional<DateFormat>> CheckOptions(const CastOptions& options) {
  RC_TRY(casting::Zone::Load(options.time_zone));
  if (options.date_format.empty()) return std::nullopt;
  return DateFormat::Make(options.date_format);
}

}  // namespace

Status CheckCast(const Type& from, const Type& to, const CastOptions& options) {
  RC_ASSIGN(const std::optional<DateFormat> format, CheckOptions(options));
  const auto fail = [&](std::string_view why, std::string_view next) {
    return Fail(ErrorKind::kRefused,
                fmt::format("converting {} to {} {}", TypeText(from), TypeText(to), why),
                std::string(next));
  };
  if (!casting::HasMeaning(from, to)) return fail("has no meaning", AdviceFor(from, to));

  const Family source = FamilyOf(from);
  const Family target = FamilyOf(to);
  const bool has_unit = options.epoch_unit != EpochUnit::kUnset;
  if (from.kind == TypeKind::kTime && target == Family::kNumber && !has_unit) {
    return fail("needs a unit", "give --epoch-unit seconds, millis, micros or nanos");
  }
  if ((source == Family::kMoment && target == Family::kNumber) ||
      (source == Family::kNumber && target == Family::kMoment)) {
    const bool has_digit_format = format && format->IsAllDigits();
    if (has_unit && has_digit_format) {
      return fail("could follow either --epoch-unit or --date-format",
                  "give each for its own columns, as COLUMN=VALUE");
    }
    if (!has_unit && !has_digit_format) {
      return fail("needs a unit",
                  "give --epoch-unit days, seconds, millis, micros or nanos, or --date-format "
                  "yyyyMMdd for numbers such as 20240309");
    }
  }
  const bool is_instant = from.kind == TypeKind::kTimestamp && from.is_instant;
  if (source == Family::kMoment && to.IsText() && !is_instant && format && format->HasOffset()) {
    return fail("would invent an offset, as these values have no time zone",
                "leave the offset out of --date-format");
  }
  return {};
}

Result<std::unique_ptr<Cast>> Cast::Make(const Type& from, std::span<const Type> steps,
                                         const CastOptions& options) {
  RC_TRY(CheckOptions(options));
  if (steps.empty()) steps = {&from, 1};
  std::vector<std::unique_ptr<Cast>> stages;
  if (!options.null_if.empty()) {
    RC_ASSIGN(auto filter, casting::MakeNullFilter(from, steps.front(), options));
    if (filter) stages.push_back(std::move(filter));
  }
  const Type* source = &from;
  for (const Type& target : steps) {
    if (const Status usable = CheckCast(*source, target, options); !usable) {
      stages.push_back(std::make_unique<RefusingCast>(usable.error(), target));
    } else {
      RC_ASSIGN(stages.emplace_back(),
                casting::MakeConversion(*source, target, options, casting::Path::kKernelsFirst));
    }
    source = &target;
  }
  if (stages.size() == 1) return std::move(stages.front());
  return std::make_unique<Chain>(std::move(stages));
}

std::unique_ptr<Cast> Cast::Then(std::unique_ptr<Cast> first, std::unique_ptr<Cast> second) {
  std::vector<std::unique_ptr<Cast>> stages;
  stages.push_back(std::move(first));
  stages.push_back(std::move(second));
  return std::make_unique<Chain>(std::move(stages));
}

}  // namespace recolumn
