// A table or a partition as Glue and the Hive Metastore keep it.
#pragma once

#include <any>
#include <string>
#include <vector>

#include "schema/table_parameters.h"

namespace recolumn::metastore {

using Names = std::vector<std::string>;
using Values = std::vector<std::string>;  // A partition's, one for each key.

struct Column {
  std::string name;
  std::string type;
  std::string comment;
  std::string rest;  // Its other fields, in the service's own encoding.

  bool operator==(const Column&) const = default;
};

struct Skew {
  Names columns;
  std::vector<Values> values;

  bool operator==(const Skew&) const = default;
};

/// The fields that recolumn knows. Locations are spelled as the service spells them.
struct Fields {
  std::string name;  // Of a table.
  std::string table_type;
  std::vector<Column> partition_keys;
  Values values;  // Of a partition.

  std::vector<Column> columns;
  std::string location;
  std::string input_format;
  std::string output_format;
  std::string serde;
  Parameters serde_parameters;
  int bucket_count = 0;
  Names bucket_columns;
  std::vector<SortColumn> sort_columns;
  Skew skew;
  Parameters parameters;

  bool operator==(const Fields&) const = default;
};

struct Record : Fields {
  // These are only read.
  bool skew_has_folders = false;
  bool governed = false;  // By Lake Formation.
  std::string view_text;
  std::string unchangeable;  // Why the definition has to be changed elsewhere, if it has.
  std::string unreadable;    // In a list of tables: why only the name is known.

  /// The object as the service sent it. A write lays the changed fields over it, so that all others
  /// survive. Empty for a new one.
  std::any original;

  const Fields& fields() const { return *this; }
  /// Glue lets a partition go by its table's.
  bool NamesFormat() const { return !input_format.empty() || !serde.empty(); }
  bool IsView() const { return table_type.ends_with("_VIEW"); }
};

}  // namespace recolumn::metastore
