#include "format/parquet/writer_traits.h"

#include <array>
#include <charconv>

#include "base/text.h"

namespace recolumn::parquet_format {
namespace {

constexpr std::string_view kSparkVersionKey = "org.apache.spark.version";
constexpr std::string_view kSparkZoneKey = "org.apache.spark.timeZone";
constexpr std::string_view kHiveZoneKey = "writer.time.zone";

using Version = std::array<int, 3>;

Version ParseVersion(std::string_view text) {
  Version version{};
  const char* at = text.data();
  const char* end = at + text.size();
  for (int& part : version) {
    at = std::from_chars(at, end, part).ptr;
    if (at == end || *at != '.') break;
    ++at;
  }
  return version;
}

std::string_view ValueOf(const KeyValues& pairs, std::string_view key) {
  const auto found = pairs.find(key);
  return found == pairs.end() ? std::string_view() : found->second;
}

}  // namespace

bool DecidesShape(std::string_view key) {
  return key.starts_with("org.apache.spark.") || key == kHiveZoneKey || key == kHiveProlepticKey;
}

Calendars CalendarsOf(const KeyValues& pairs) {
  Calendars calendars;
  if (pairs.contains(kSparkVersionKey)) {
    const Version spark = ParseVersion(ValueOf(pairs, kSparkVersionKey));
    const Calendar hybrid =
        IsUtc(ValueOf(pairs, kSparkZoneKey)) ? Calendar::kHybrid : Calendar::kHybridZoned;
    if (spark < Version{3, 0, 0} || pairs.contains("org.apache.spark.legacyDateTime")) {
      calendars.usual = hybrid;
    }
    if (spark < Version{3, 1, 0} || pairs.contains("org.apache.spark.legacyINT96")) {
      calendars.int96 = hybrid;
    }
  } else if (ValueOf(pairs, kHiveProlepticKey) == "false") {
    calendars.usual = Calendar::kHybrid;
  }
  return calendars;
}

std::string WriterZoneOf(const KeyValues& pairs) {
  return std::string(ValueOf(pairs, pairs.contains(kHiveZoneKey) ? kHiveZoneKey : kSparkZoneKey));
}

WriterDefects DefectsOf(std::string_view created_by) {
  constexpr std::string_view kSeparator = " version ";
  const size_t split = created_by.find(kSeparator);
  const std::string_view name = created_by.substr(0, split);
  const Version version = split == std::string_view::npos
                              ? Version{}
                              : ParseVersion(created_by.substr(split + kSeparator.size()));
  const bool is_java = name == "parquet-mr";
  return {.short_chunk_sizes = is_java && version < Version{1, 2, 9},
          .always_compressed = name == "parquet-cpp" && version < Version{2, 0, 0},
          .wrong_byte_bounds = name.empty() || (is_java && version < Version{1, 8, 0})};
}

}  // namespace recolumn::parquet_format
