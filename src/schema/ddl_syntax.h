// A parsed definition, and where its parts stand in the text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/ddl_constraints.h"
#include "schema/table_definition.h"
#include "schema/type_syntax.h"

namespace recolumn {

/// A clause that lists columns, such as SORTED BY (a DESC, b).
struct NameClause {
  struct Item {
    std::string name;
    TextSpan name_span;
    size_t end = 0;
  };
  /// From the end of the word before it. If there is no such clause, it is empty and lies where
  /// Hive would want one.
  TextSpan span;
  std::vector<Item> items;
};

struct PropertyClause {
  struct Item {
    std::string key;
    TextSpan whole;
    TextSpan value;
  };
  TextSpan span;  // As in NameClause.
  TextSpan inside;
  std::vector<Item> items;
};

struct DdlSyntax {
  std::string_view source;
  TableDefinition table;
  /// The column list as written, which in Spark's form holds the partition keys too.
  Type listed = Type::Struct({});
  FieldSyntax columns;
  bool has_stand_in_columns = false;
  NameClause buckets;  // Its span covers `sorting`.
  NameClause sorting;
  NameClause skew;
  bool skew_has_folders = false;
  Constraints constraints;
  PropertyClause properties;
  /// The clauses that say the format. If there are none, one is empty and lies where Hive would
  /// want it.
  std::vector<TextSpan> storage;
  size_t script_end = 0;  // After the last statement, and its semicolon if it has one.
};

Result<DdlSyntax> ParseDdlSyntax(std::string_view source);

}  // namespace recolumn
