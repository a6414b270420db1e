// Changes to a table and its partitions that hold only what they change.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/metastore/column_patch.h"
#include "model/catalog_edit.h"
#include "storage/storage.h"

namespace recolumn::metastore {

/// One state of a record. What the change leaves alone is empty on both sides.
struct Side {
  ColumnSide columns;
  Names bucket_columns;
  std::vector<SortColumn> sort_columns;
  Skew skew;
  Parameters parameters;
  Names classes;  // The input format, the output format and the SerDe.
  Parameters serde_parameters;
  // What the location and the SerDe's "path" start with.
  std::string location;
  std::string serde_path;

  bool operator==(const Side&) const = default;
};

struct Patch {
  Side before;
  Side after;

  bool IsEmpty() const { return before == after; }
  bool operator==(const Patch&) const = default;
};

struct TablePatch {
  Patch table;
  /// For partitions that are like their table, as most are, and for those that come later.
  Patch usual;
  std::vector<Patch> unusual;
  std::map<Values, size_t> unusual_partitions;  // To the index of their patch.

  /// Set if the patch is not made to the table but to what is read from `copy_source`, which then
  /// becomes the table. The location is resolved.
  std::string copy_source;
  std::string copy_location;
  std::string copy_ddl;  // The source's definition, if no catalog holds it.
  bool removes_copy = false;

  const Patch& ForPartition(const Values& values) const;
  bool ChangesPartitions() const;
  bool IsCopy() const { return !copy_source.empty(); }
};

/// Does nothing to fields that have the change already, and clears statistics if it changes
/// columns. Refuses, leaving `record` half changed, if a field is as on neither side.
Status ApplyPatch(Storage& storage, const Patch& patch, Record& record);

/// Whether the parameter holds Spark's copy of the schema, or a part of it. A patch has all or
/// none.
bool IsSparkSchemaKey(std::string_view key);

/// The SerDe parameter from which Spark takes a location. Null if there is none.
std::string* FindSerdePath(Record& record);

/// As in Side.
inline Names ClassesOf(const Record& record) {
  return {record.input_format, record.output_format, record.serde};
}

Result<CatalogEdit> EditOf(const TablePatch& patch, std::string address);
Result<TablePatch> PatchOf(const CatalogEdit& edit);

}  // namespace recolumn::metastore
