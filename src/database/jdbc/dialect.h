// What differs between the databases that are reached through JDBC. In SQL, {0} is a column.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace recolumn::database::jdbc {

/// A type that JDBC would report or deliver wrongly.
struct OwnType {
  std::string_view name;
  std::string_view hive;
  std::string_view expression;
};

/// The types of a new table.
struct NewTypes {
  std::string_view boolean = "BOOLEAN";
  std::string_view small = "SMALLINT";
  std::string_view integer = "INTEGER";
  std::string_view big = "BIGINT";
  std::string_view single = "REAL";
  std::string_view twice = "DOUBLE PRECISION";
  std::string_view text;
  std::string_view binary;
  std::string_view timestamp = "TIMESTAMP(6)";
};

struct Dialect {
  enum class Folds { kNever, kDown, kUp };

  std::string_view name;  // As in its URLs.
  std::string_view driver_class;
  std::string_view jar;
  char quote = '"';
  Folds folds = Folds::kNever;  // What becomes of a name that has no quotes.
  std::map<std::string, std::string> properties;
  std::string_view session;  // Makes the text of values independent of the server's settings.
  std::string_view missing;  // Part of the error for a table that does not exist.

  std::vector<OwnType> own_types;
  std::string_view as_text;
  std::string_view scale_of;  // A number's digits after the point. Empty if all types have a scale.

  NewTypes types;
  std::vector<std::string_view> lossy_types;  // They round, pad or replace without an error.
  bool has_nan = true;
  bool has_empty_text = true;
  bool casts_text_to_times = true;     // By itself, on insertion.
  bool reports_scale_of_times = true;  // If not, their precision is the length of their text.
  /// Of the table {0}. {1} is the new name, and {2} that with its schema. {3} and {4} are the old
  /// and the new as literals.
  std::string_view rename;
};

/// By the URL's second word.
Result<const Dialect*> DialectOf(std::string_view url);

}  // namespace recolumn::database::jdbc
