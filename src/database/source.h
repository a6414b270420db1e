// Reading a table or a query: which expressions give its values exactly, and how to split it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "database/connection.h"
#include "schema/type.h"

namespace recolumn::database {

struct SourceRequest {
  std::string table;  // Or else:
  std::string query;
  std::string split_by;
  std::vector<std::string> order_by;
  int readers = 1;
  bool splits_anyway = false;  // Also where the table is small.
};

struct SourceColumn {
  std::string name;
  std::string expression;  // What to select for it.
  Type type;               // The Hive type that holds all its values.
  std::string native;      // The database's own.
};

/// A decimal whose column declares no precision that Hive has, so that the values have to decide.
inline bool IsOpenDecimal(const Type& type) {
  return type.kind == TypeKind::kDecimal && type.precision == 0;
}

struct Source {
  std::string from;
  std::vector<SourceColumn> columns;
  std::vector<std::string> order_by;
  std::vector<std::string> splits = {""};  // Predicates. Each row meets one.
  std::string split_key;
  std::string first_row;  // Comes before the others, and is none of the source's.
  int64_t rows = 0;
  int64_t row_bytes = 0;  // Roughly.
};

using Describer = std::function<Result<Source>(const SourceRequest&)>;

/// Every source of one snapshot is read as the database was at one moment.
class Snapshot {
 public:
  static Result<std::unique_ptr<Snapshot>> Take(const Address& address);

  /// Counts the rows, and reads what values it takes to choose types and splits.
  Result<Source> Describe(const SourceRequest& request);

  /// Whether more than one connection can read it. If not, Read takes one thread at a time.
  [[nodiscard]] bool IsShared() const { return !id_.empty(); }

  /// `fetch_rows` may be 0, for batches of a few megabytes.
  Status Read(const Source& source, size_t split, int64_t fetch_rows,
              const std::function<Status(Cursor&)>& read);

 private:
  std::unique_ptr<Connection> connection_;
  std::string id_;
};

// One for each kind of database. `source.from` is set for a query.
Status DescribePostgres(Connection& connection, const SourceRequest& request, Source& source);
Status DescribeSqlite(Connection& connection, const SourceRequest& request, Source& source);

/// A query as FROM takes it. Empty for an empty one.
std::string FromQuery(std::string_view query);

/// Sets the source's order, and checks that it has the column to split by.
Status OrderAsAsked(const SourceRequest& request, Source& source);

int64_t ReadersFor(const SourceRequest& request, int64_t rows);

/// `bounds` are literals, in ascending order. NULLs go with the first split.
void SplitAt(const std::string& key, std::vector<std::string> bounds, Source& source,
             bool may_be_null = true);

/// The column spelled so, or else in another letter case.
Result<const SourceColumn*> FindColumn(const Source& source, const std::string& name);

}  // namespace recolumn::database
