#include "cast/cause.h"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "schema/type_text.h"

namespace recolumn::casting {
namespace {

// {} stands for the target type.
std::string_view ReasonPattern(Cause cause) {
  switch (cause) {
    case Cause::kEmpty:
      return "is empty; --null-if '' makes it NULL";
    case Cause::kNotNumber:
      return "is not a number; --null-if TEXT or --on-invalid null makes it NULL";
    case Cause::kNotBoolean:
      return "is neither true nor false; --null-if TEXT or --on-invalid null makes it NULL";
    case Cause::kNotDate:
      return "is not a date in a known spelling; give --date-format, or make it NULL with "
             "--null-if TEXT or --on-invalid null";
    case Cause::kNotInFormat:
      return "does not match --date-format; --null-if TEXT or --on-invalid null makes it NULL";
    case Cause::kNoSuchDate:
      return "names a day or time that does not exist; --null-if TEXT or --on-invalid null makes "
             "it NULL";
    case Cause::kNotUtf8:
      return "is not valid UTF-8; recode a text file with iconv, use binary, or --on-invalid null "
             "makes it NULL";
    case Cause::kNotFinite:
      return "is NaN or infinite, which {} cannot hold; --on-invalid null makes it NULL";
    case Cause::kMalformed:
      return "is not a valid value of its own type; --on-invalid null makes it NULL";
    case Cause::kAmbiguousNumber:
      return "depends on the decimal mark; give --decimal-mark . or --decimal-mark ,";
    case Cause::kAmbiguousDate:
      return "depends on the order of day, month and year; give --date-format, such as "
             "dd/MM/yyyy or MM/dd/yyyy";
    case Cause::kNeedsEpochUnit:
      return "is a number, not a date; give --epoch-unit or --date-format";
    case Cause::kOutOfRange:
      return "is out of range for {}; use a wider type, or --on-invalid null makes it NULL";
    case Cause::kUnlikelyEpoch:
      return "falls outside the years 1 to 9999; check --epoch-unit, or --on-invalid null makes "
             "it NULL";
    case Cause::kInexact:
      return "would be rounded in {}; use a more precise type, or allow it with --round MODE";
    case Cause::kHasTimeOfDay:
      return "has a time of day, which {} would lose; --round down drops it, and --time-zone "
             "says where days begin";
    case Cause::kFinerThanFormat:
      return "is finer than --date-format shows; extend the format, or allow it with --round MODE";
    case Cause::kLostInFormat:
      return "would read back as another date; give a --date-format with the day and a full year";
    case Cause::kTooLong:
      return "is too long for {}; use a longer type, or --on-invalid null makes it NULL";
    case Cause::kTrailingSpace:
      return "ends in a space, which {} would lose; use varchar, or --on-invalid null makes it "
             "NULL";
    case Cause::kSkippedTime:
      return "is a local time that the clocks of --time-zone skipped; --on-invalid null makes it "
             "NULL";
    case Cause::kRepeatedTime:
      return "is a local time that the clocks of --time-zone showed twice; give a fixed offset as "
             "the zone, or --on-invalid null makes it NULL";
    case Cause::kLosesOffset:
      return "falls in an hour that the clocks of --time-zone showed twice; give a --date-format "
             "with an offset (XXX or %z)";
    case Cause::kNotInCalendar:
      return "is a day that only one of the Julian and Gregorian calendars has; --on-invalid null "
             "makes it NULL";
    case Cause::kZonedCalendar:
      return "is before 1900 in a file with Spark's legacy calendar or ORC's local times, where "
             "its meaning depends on "
             "the writer's time zone; --on-invalid null makes it NULL";
  }
  std::unreachable();
}

}  // namespace

std::string ReasonText(Cause cause, const Type& to) {
  return fmt::format(fmt::runtime(ReasonPattern(cause)), TypeText(to));
}

}  // namespace recolumn::casting
