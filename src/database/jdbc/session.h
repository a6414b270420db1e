// A JDBC connection in Spark's driver, for all but the rows themselves. Its errors hold no secret.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/cluster.h"
#include "database/connection.h"
#include "database/jdbc/dialect.h"
#include "schema/type.h"

namespace recolumn::database::jdbc {

struct Column {
  std::string name;
  std::string native;      // The database's name for its type, in lower case.
  Type type;               // The Hive type that holds it. A decimal may lack its precision.
  std::string expression;  // What to select for it.
  bool is_plain = false;   // It keeps every value of `type`, within these two:
  int digits = 0;          // After a timestamp's seconds.
  int longest = 0;         // Characters of a varchar.
};

struct Table {
  TableName name;  // As the database spells it.
  std::vector<Column> columns;
};

class Session {
 public:
  static Result<std::unique_ptr<Session>> Open(cluster::Cluster& cluster, Progress& progress,
                                               const Address& address);

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }

  Result<std::vector<Row>> Rows(const std::string& sql);
  /// In one transaction, as far as the database has them for such statements. A cancelled command
  /// can still call it, to tidy up.
  Status Execute(const std::vector<std::string>& statements);

  Result<std::vector<Column>> ColumnsOf(const std::string& from);
  /// By the name as it is, or else as the database would take it without quotes.
  Result<std::optional<Table>> Find(const TableName& name);
  /// The first column of its primary key, or empty.
  Result<std::string> KeyOf(const TableName& table);

  /// A request that runs on executors.
  Result<cluster::Reply> Ask(const Json& request, std::span<const std::string> jobs = {},
                             int64_t amount = 0);

  [[nodiscard]] std::string Quoted(std::string_view name) const;
  [[nodiscard]] std::string Quoted(const TableName& table) const;
  /// How the database spells a name that is given without quotes.
  [[nodiscard]] std::string Folded(const std::string& name) const;

 private:
  Session(cluster::Cluster& cluster, Progress& progress, Address address, const Dialect& dialect)
      : cluster_(cluster), progress_(progress), address_(std::move(address)), dialect_(dialect) {}

  [[nodiscard]] Result<cluster::Reply> Scrubbed(Result<cluster::Reply> reply) const;
  [[nodiscard]] Column ColumnOf(const Json& described) const;

  cluster::Cluster& cluster_;
  Progress& progress_;
  Address address_;
  const Dialect& dialect_;
};

}  // namespace recolumn::database::jdbc
