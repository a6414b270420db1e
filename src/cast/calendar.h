// Counting time: units, days and the two calendars.
#pragma once

#include <cstdint>
#include <optional>

#include "cast/arithmetic.h"
#include "cast/cause.h"

namespace recolumn::casting {

/// Quarters of a nanosecond since 1970. The quarters hold a Rest, so that text with more digits
/// than any type keeps is rounded once only.
using Ticks = Int128;

constexpr Ticks kTicksPerNanosecond = 4;
constexpr Ticks kTicksPerSecond = kTicksPerNanosecond * 1'000'000'000;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr Ticks kTicksPerDay = kTicksPerSecond * kSecondsPerDay;

/// One step of a date, time, duration or timestamp.
Ticks UnitOf(const Type& type);
Ticks UnitOf(EpochUnit unit);

struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;

  bool operator==(const CivilDate&) const = default;
};

/// Days since 1970. Empty if the calendar has no such day.
std::optional<int64_t> DaysOf(CivilDate date, Calendar calendar = Calendar::kProleptic);
CivilDate DateOf(int64_t days, Calendar calendar = Calendar::kProleptic);

/// 0 for Monday.
int WeekdayOf(int64_t days);

struct DayAndTime {
  int64_t days = 0;
  int64_t time = 0;  // Ticks since midnight.
};

DayAndTime SplitDay(Ticks ticks);

/// Rebasing keeps the date and the time that a reader sees.
Checked<Ticks> ToProleptic(Ticks stored, const Type& type);
Checked<Ticks> FromProleptic(Ticks ticks, const Type& type);

/// In days since 1970: 1582-10-15 and 1900-01-01.
constexpr int64_t kFirstGregorianDay = -141'427;
constexpr int64_t kFirstDayOf1900 = -25'567;

/// 1900-01-02: from here on, all calendars agree in every zone.
constexpr Ticks kCalendarsAgree = (kFirstDayOf1900 + 1) * kTicksPerDay;

/// The years 1 to 9999, which every engine shows. A count beyond them has the wrong unit.
constexpr Range kLikelyTicks = {-719'162 * kTicksPerDay, 2'932'897 * kTicksPerDay - 1};

}  // namespace recolumn::casting
