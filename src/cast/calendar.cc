#include "cast/calendar.h"

#include <absl/time/civil_time.h>

#include <tuple>

namespace recolumn::casting {
namespace {

constexpr absl::CivilDay kEpoch(1970, 1, 1);
constexpr Ticks kYear1900 = kFirstDayOf1900 * kTicksPerDay;

// Julian years are counted from March here, which puts the leap day last.
constexpr int64_t kJulianMarchOfYearZero = -719'470;
constexpr int64_t kDaysInFourYears = 1461;

int64_t JulianDaysOf(CivilDate date) {
  const int64_t year = date.year - (date.month <= 2 ? 1 : 0);
  const int months_since_march = (date.month + 9) % 12;
  return kJulianMarchOfYearZero + FloorDivide<int64_t>(year * kDaysInFourYears, 4) +
         (153 * months_since_march + 2) / 5 + date.day - 1;
}

CivilDate JulianDateOf(int64_t days) {
  days -= kJulianMarchOfYearZero;
  const int64_t year = FloorDivide(4 * days + 3, kDaysInFourYears);
  const auto day_of_year =
      static_cast<int>(days - FloorDivide<int64_t>(year * kDaysInFourYears, 4));
  const int months_since_march = (5 * day_of_year + 2) / 153;
  const int month = (months_since_march + 2) % 12 + 1;
  return {year + (month <= 2 ? 1 : 0), month, day_of_year - (153 * months_since_march + 2) / 5 + 1};
}

Checked<Ticks> Rebase(Ticks ticks, const Type& type, Calendar from, Calendar to) {
  if (from == to || ticks >= kYear1900) return ticks;
  if (type.calendar == Calendar::kHybridZoned && type.kind == TypeKind::kTimestamp) {
    return Reject(Cause::kZonedCalendar);
  }
  const DayAndTime split = SplitDay(ticks);
  const std::optional<int64_t> days = DaysOf(DateOf(split.days, from), to);
  if (!days) return Reject(Cause::kNotInCalendar);
  return *days * kTicksPerDay + split.time;
}

}  // namespace

Ticks UnitOf(const Type& type) {
  return type.kind == TypeKind::kDate ? kTicksPerDay
                                      : kTicksPerNanosecond * kPowersOfTen[9 - type.precision];
}

Ticks UnitOf(EpochUnit unit) {
  switch (unit) {
    case EpochUnit::kDays:
      return kTicksPerDay;
    case EpochUnit::kMillis:
      return kTicksPerSecond / 1'000;
    case EpochUnit::kMicros:
      return kTicksPerSecond / 1'000'000;
    case EpochUnit::kNanos:
      return kTicksPerNanosecond;
    default:
      return kTicksPerSecond;
  }
}

std::optional<int64_t> DaysOf(CivilDate date, Calendar calendar) {
  if (calendar != Calendar::kProleptic &&
      std::tuple(date.year, date.month, date.day) < std::tuple(1582, 10, 15)) {
    const int64_t days = JulianDaysOf(date);
    if (DateOf(days, calendar) != date) return std::nullopt;
    return days;
  }
  const absl::CivilDay day(date.year, date.month, date.day);
  if (day.month() != date.month || day.day() != date.day) return std::nullopt;
  return day - kEpoch;
}

CivilDate DateOf(int64_t days, Calendar calendar) {
  if (calendar != Calendar::kProleptic && days < kFirstGregorianDay) return JulianDateOf(days);
  const absl::CivilDay day = kEpoch + days;
  return {day.year(), day.month(), day.day()};
}

int WeekdayOf(int64_t days) { return static_cast<int>((days % 7 + 10) % 7); }

DayAndTime SplitDay(Ticks ticks) {
  const Ticks days = FloorDivide(ticks, kTicksPerDay);
  return {static_cast<int64_t>(days), static_cast<int64_t>(ticks - days * kTicksPerDay)};
}

Checked<Ticks> ToProleptic(Ticks stored, const Type& type) {
  return Rebase(stored, type, type.calendar, Calendar::kProleptic);
}

Checked<Ticks> FromProleptic(Ticks ticks, const Type& type) {
  return Rebase(ticks, type, Calendar::kProleptic, type.calendar);
}

}  // namespace recolumn::casting
