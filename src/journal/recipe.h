// What a run does to a file of any schema, so that it can also treat files that arrive later.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cast/column_options.h"
#include "model/outcome.h"
#include "schema/change.h"
#include "schema/table_definition.h"

namespace recolumn {

/// How a timestamp that is new to a file is stored.
struct TimestampForm {
  int precision = 6;
  bool is_instant = true;
  bool is_int96 = false;

  auto operator<=>(const TimestampForm&) const = default;
};

struct Recipe {
  enum class Kind {
    kAlter,
    kCatalogOnly,  // An alter that leaves every file as it is.
    kRepair,
    kConvert,  // Its one edit names the format.
    kCompact,
    kIngest,
  };

  Kind kind = Kind::kAlter;
  TableSerdes serdes;  // Before the run.
  /// The table's columns, in Hive's types. `repair` leaves a void leaf as the files have it.
  Type columns_before;
  Type columns_after;
  std::vector<Edit> edits;
  bool writes_added = false;  // Added fields go into the files, as NULLs.
  bool aligns = false;        // ORC is read by position, so its columns take the table's order.
  bool lowers_names = false;  // Hive finds the fields of ORC only under names in lower case.
  bool drops_undeclared = false;
  bool transactional = false;  // Publishing needs the metastore's lock.
  std::vector<CastSetting> settings;
  TimestampForm timestamps;
  std::vector<Engine> engines;

  // For `repair`.
  bool quarantines = false;
  std::vector<std::string> replays;  // The runs whose changes a late file gets.
  std::string where;
  std::optional<int64_t> since_ns;
  std::vector<FieldPath> only_columns;
  std::vector<Field> partition_keys;

  int64_t target_size = 0;  // For `compact`, which also has `where`.

  /// Whether each new file takes the place of one old file.
  [[nodiscard]] bool IsOneForOne() const { return kind != Kind::kCompact && kind != Kind::kIngest; }
};

/// The schemas that a run met, each as a digest of its names and Hive types.
struct SchemaRecord {
  std::set<std::string> replaced;
  std::set<std::string> made;
  std::set<std::string> left;
};

}  // namespace recolumn
