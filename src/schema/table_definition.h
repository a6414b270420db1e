// A table as a catalog declares it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schema/serde.h"
#include "schema/type.h"

namespace recolumn {

struct SortColumn {
  std::string name;
  bool ascending = true;

  bool operator==(const SortColumn&) const = default;
};

struct Partition {
  std::vector<std::optional<std::string>> values;  // One for each key. Empty for NULL.
  std::string location;
  // A metastore keeps these for each partition. They are set where they differ from the table's.
  std::shared_ptr<const Type> columns;
  std::optional<FileFormat> format;  // Also where only its dialect differs.
  TextDialect dialect;

  bool operator==(const Partition&) const = default;
};

struct TableDefinition {
  std::string database;  // May be empty.
  std::string name;
  std::string location;
  FileFormat format = FileFormat::kParquet;
  TextDialect dialect;
  std::string unsupported;          // Why the format of a text table is kOther.
  Type columns = Type::Struct({});  // Without the partition keys.
  std::vector<Field> partition_keys;
  /// Those that are registered with a location, as "2023/05/01" has to be. Folders named
  /// "key=value" are partitions without being listed here.
  std::vector<Partition> partitions;
  bool lists_partitions = false;  // Unless this is set: engines then read only those listed.
  /// The folders outside `location` that hold partitions, listed or projected. None lies in
  /// another.
  std::vector<std::string> other_locations;
  std::string fence;  // The message of a run's fence, if one stands. Nothing else here shows it.
  std::vector<std::string> bucket_columns;
  std::vector<SortColumn> sort_columns;
  int bucket_count = 0;
  std::string provider;      // Of a Spark data source table, "USING parquet". Empty for Hive's.
  std::string reader_class;  // The input format or storage handler, if the definition names one.
  Parameters parameters;
  Parameters serde_parameters;

  bool operator==(const TableDefinition&) const = default;
};

}  // namespace recolumn
