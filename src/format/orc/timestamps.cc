#include "format/orc/timestamps.h"

#include "cast/calendar.h"
#include "format/orc/types.h"

namespace recolumn::orc_format {
namespace {

using casting::kTicksPerNanosecond;

constexpr int64_t kNanosPerMilli = 1'000'000;

class TimestampLimits final : public Cast {
 public:
  explicit TimestampLimits(casting::Zone zone) : zone_(zone) {}

  void Apply(const ValueBatch& in, ValueBatch& out, std::vector<Rejection>& rejections) override {
    rejections.clear();
    out.lane = Lane::kInt128;
    out.wide_ints.clear();
    for (uint32_t i = 0; i < in.wide_ints.size(); ++i) {
      if (const std::string_view reason = Obstacle(in.wide_ints[i]); !reason.empty()) {
        rejections.push_back({i, false, reason});
      } else {
        out.wide_ints.push_back(in.wide_ints[i]);
      }
    }
  }
  bool KeepsValues() const override { return true; }
  bool KeepsOrder() const override { return true; }

 private:
  std::string_view Obstacle(Int128 wall_clock) const {
    if (!zone_.is_utc() && wall_clock * kTicksPerNanosecond < casting::kCalendarsAgree) {
      return "is before 1900, where readers disagree on the time zone of this ORC file; choose "
             "string";
    }
    const std::optional<Int128> instant = InstantIn(zone_, wall_clock);
    if (!instant)
      return "is a time that the clocks of this ORC file's time zone skipped; choose string";
    // ORC counts the seconds of these towards zero, and so cannot tell -0.5 from 0.5.
    const auto [seconds, nanoseconds] = SplitSecond(*instant);
    if (nanoseconds >= kNanosPerMilli && (seconds == -1 || (seconds < 0) != (wall_clock < 0))) {
      return "has a fraction of a second at the turn to 1970, which ORC cannot hold; choose string";
    }
    return {};
  }

  casting::Zone zone_;
};

}  // namespace

std::optional<Int128> InstantIn(const casting::Zone& zone, Int128 wall_clock) {
  if (zone.is_utc()) return wall_clock;
  const auto offset_at = [&](Int128 instant) {
    return Int128{zone.OffsetAt(instant * kTicksPerNanosecond)} * kNanosPerSecond;
  };
  const Int128 instant = wall_clock - offset_at(wall_clock - offset_at(wall_clock));
  return instant + offset_at(instant) == wall_clock ? std::optional(instant) : std::nullopt;
}

Result<std::unique_ptr<Cast>> WithinLimits(std::unique_ptr<Cast> cast, const Type& to,
                                           const std::string& zone) {
  if (to.kind != TypeKind::kTimestamp) return cast;
  RC_ASSIGN(const casting::Zone loaded, casting::Zone::Load(zone));
  return Cast::Then(std::move(cast), std::make_unique<TimestampLimits>(loaded));
}

}  // namespace recolumn::orc_format
