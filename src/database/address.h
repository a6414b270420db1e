// A database's URI, and the secrets in it.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace recolumn::database {

struct Address {
  enum class Kind { kPostgres, kSqlite, kOther, kJdbc };

  Kind kind = Kind::kOther;
  std::string uri;     // For the driver alone. Of SQLite, the file's path.
  std::string driver;  // A library's name or path, or a JDBC driver's class.
  std::string shown;
  std::vector<std::string> secrets;

  /// `driver` may be empty for PostgreSQL, SQLite and JDBC.
  static Result<Address> Parse(const std::string& uri, const std::string& driver);

  [[nodiscard]] std::string Scrubbed(std::string text) const;
};

/// `text` with stars for the passwords of any URI or connection string in it.
std::string WithoutPasswords(const std::string& text);

inline bool IsJdbc(std::string_view uri) { return uri.starts_with("jdbc:"); }

}  // namespace recolumn::database
