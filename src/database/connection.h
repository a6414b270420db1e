// A connection through ADBC. Its errors hold no secret.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "database/address.h"
#include "database/sql_text.h"

namespace arrow {
class Array;
class DataType;
class RecordBatch;
class Schema;
}  // namespace arrow

namespace recolumn::database {

using Row = std::vector<std::optional<std::string>>;

class Cursor {
 public:
  virtual ~Cursor() = default;

  [[nodiscard]] virtual const arrow::Schema& schema() const = 0;
  /// Null at the end.
  virtual Result<std::shared_ptr<arrow::RecordBatch>> Next() = 0;
};

/// All that it does is one transaction, which is rolled back unless it is committed. One thread at
/// a time, and one cursor.
class Connection {
 public:
  enum class Access {
    kRead,
    kTry,  // Will not commit, so a missing SQLite file is not made.
    kWrite,
  };
  using Options = std::vector<std::pair<const char*, std::string>>;

  static Result<std::unique_ptr<Connection>> Open(const Address& address, Access access);
  virtual ~Connection() = default;

  [[nodiscard]] virtual const Address& address() const = 0;
  virtual Status Execute(const std::string& sql) = 0;
  virtual Result<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                const Options& options = {}) = 0;
  /// Bulk loads a batch, in a mode of ADBC's: "create", "append" or "replace".
  virtual Status Load(const TableName& table, std::string_view mode, bool is_temporary,
                      const arrow::RecordBatch& batch) = 0;
  /// Null if there is no such table.
  virtual Result<std::shared_ptr<arrow::Schema>> SchemaOf(const TableName& table) = 0;
  virtual Status Commit() = 0;

  /// A small result, as text.
  Result<std::vector<Row>> Rows(const std::string& sql);
  /// The first of them, which has to exist.
  Result<Row> OneRow(const std::string& sql);
  [[nodiscard]] std::string Quoted(std::string_view name) const { return Enclosed(name, quote()); }
  [[nodiscard]] std::string Quoted(const TableName& table) const { return table.Quoted(quote()); }

 private:
  [[nodiscard]] char quote() const;
};

/// 0 for NULL.
int64_t NumberIn(const std::optional<std::string>& cell);

}  // namespace recolumn::database
