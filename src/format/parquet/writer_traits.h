// What a file's writer means for reading it.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "format/parquet/schema.h"

namespace recolumn::parquet_format {

inline constexpr std::string_view kSparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata";

inline constexpr std::string_view kHiveProlepticKey = "writer.date.proleptic";

/// The footer's key-value pairs.
using KeyValues = std::map<std::string, std::string, std::less<>>;

/// Whether the key is one that the two functions below, or a shape, depend on.
bool DecidesShape(std::string_view key);
Calendars CalendarsOf(const KeyValues& pairs);
std::string WriterZoneOf(const KeyValues& pairs);

/// Readers work round these by `created_by`, which is why it is never replaced.
struct WriterDefects {
  bool short_chunk_sizes = false;  // They leave out the dictionary page's header (PARQUET-816).
  bool always_compressed = false;  // Compressed version 2 pages claim not to be.
  bool wrong_byte_bounds = false;  // Statistics of binary values are garbage (PARQUET-251).
};

WriterDefects DefectsOf(std::string_view created_by);

}  // namespace recolumn::parquet_format
