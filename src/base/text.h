// Comparing, quoting and showing text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace recolumn {

/// Lower case, by Unicode's rules as in Hive and Spark. Bytes that are not UTF-8 stay.
std::string LowerCase(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

/// Without leading and trailing ASCII white space.
std::string_view Trim(std::string_view text);

std::string Join(std::span<const std::string> parts, std::string_view separator);

/// The candidate with the fewest edits from `word`, ignoring case. Empty if there are none.
std::string Nearest(std::string_view word, std::span<const std::string> candidates);

/// Valid UTF-8 that cannot steer a terminal: control characters and stray bytes become escapes.
std::string Printable(std::string_view text);

/// One word for a POSIX shell, quoted only if it has to be.
std::string ShellWord(std::string_view text);

/// 1234567 as "1,234,567".
std::string WithCommas(int64_t number);

/// "1 file", "1,200 files".
std::string Counted(int64_t count, std::string_view noun);

/// "512 B", "1.5 MiB".
std::string ByteSize(int64_t bytes);

/// Nanoseconds since 1970 as "2024-03-09T12:00:00Z".
std::string UtcTime(int64_t nanoseconds);

/// Whether the time zone's name is one of UTC's, or empty.
bool IsUtc(std::string_view zone);

}  // namespace recolumn
