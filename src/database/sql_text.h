// Names and values as SQL spells them.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace recolumn::database {

/// The text between two quotes, with every quote inside it doubled.
std::string Enclosed(std::string_view text, char quote);

/// For a server that follows the standard, in which a backslash is a character like any other.
std::string Literal(std::string_view text);

struct TableName {
  std::string schema;  // May be empty.
  std::string name;

  /// "orders", "sales.orders", or either part in double quotes.
  static Result<TableName> Parse(std::string_view text);

  [[nodiscard]] std::string Quoted(char quote) const;
};

struct SqlColumn {
  std::string name;
  std::string type;  // As in the database's own DDL.
};

}  // namespace recolumn::database
