#include "database/target.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"
#include "database/sql_dialect.h"
#include "database/to_arrow.h"

namespace recolumn::database {
namespace {

Type SentTypes(const Connection& connection, std::span<const TargetColumn> columns) {
  Type sent = Type::Struct({});
  for (const TargetColumn& column : columns)
    sent.children.push_back({column.name, SentType(connection.address().kind, column.declared)});
  return sent;
}

class SqlTarget final : public Target {
 public:
  SqlTarget(Connection& connection, const SqlDialect& dialect, TableName name,
            std::vector<TargetColumn> columns)
      : connection_(connection),
        dialect_(dialect),
        name_(std::move(name)),
        columns_(std::move(columns)) {}

  Status Plan(ExportMode mode) {
    RC_ASSIGN(const auto existing, dialect_.find(connection_, name_));
    if (existing && mode == ExportMode::kCreate) return TableExists(connection_.address(), name_);
    exists_ = existing.has_value();
    appends_ = existing && mode == ExportMode::kAppend;
    if (existing) name_ = existing->name;
    for (const TargetColumn& column : columns_) types_.push_back(dialect_.new_type(column));
    if (existing && appends_) RC_TRY(Match(*existing));
    for (size_t i = 0; i < columns_.size(); ++i) waits_ |= !dialect_.takes(columns_[i], types_[i]);
    return {};
  }

  [[nodiscard]] bool exists() const override { return exists_; }
  [[nodiscard]] Type sent() const override { return SentTypes(connection_, columns_); }

  Status Begin() override {
    if (exists_ && !appends_)
      RC_TRY(connection_.Execute("DROP TABLE " + connection_.Quoted(name_)));
    if (!appends_)
      RC_TRY(connection_.Execute(fmt::format(
          "CREATE TABLE {} ({})", connection_.Quoted(name_),
          Listed([&](const std::string& name, size_t i) { return name + ' ' + types_[i]; }))));
    if (!waits_) return {};
    return connection_.Execute(fmt::format(
        "CREATE TEMP TABLE {} ({})", kWaiting, Listed([&](const std::string& name, size_t i) {
          return name + ' ' + dialect_.sent_type(columns_[i].declared);
        })));
  }

  Status Add(const arrow::RecordBatch& batch) override {
    return batch.num_rows() == 0 ? Status()
                                 : connection_.Load(waits_ ? TableName{.name = kWaiting} : name_,
                                                    "append", waits_, batch);
  }

  Result<Rejections> Finish() override {
    Rejections changed;
    if (!waits_) return changed;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (!dialect_.takes(columns_[i], types_[i]))
        RC_TRY(FindChanges(columns_[i], types_[i], changed));
    }
    if (!changed.refused.empty()) return changed;
    // Like a bulk load, this fills an identity column with what it is given.
    const char* overriding =
        connection_.address().kind == Address::Kind::kPostgres ? " OVERRIDING SYSTEM VALUE" : "";
    RC_TRY(connection_.Execute(
        fmt::format("INSERT INTO {} ({}){} SELECT {} FROM {} s", connection_.Quoted(name_),
                    Listed([](const std::string& name, size_t) { return name; }), overriding,
                    Listed([&](const std::string& name, size_t i) {
                      return dialect_.converted(name, types_[i]);
                    }),
                    kWaiting)));
    RC_TRY(connection_.Execute(fmt::format("DROP TABLE {}", kWaiting)));
    return changed;
  }

 private:
  static constexpr const char* kWaiting = "recolumn_waiting";

  Status Match(const ExistingTable& table) {
    RC_ASSIGN(const std::vector<size_t> places,
              MatchColumns(connection_.address(), name_, NameIndex(table.columns), columns_));
    for (size_t i = 0; i < places.size(); ++i) {
      columns_[i].name = table.columns[places[i]].name;
      types_[i] = table.columns[places[i]].type;
    }
    return {};
  }

  std::string Listed(
      const std::function<std::string(const std::string& quoted, size_t index)>& item) const {
    std::vector<std::string> items;
    items.reserve(columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i)
      items.push_back(item(connection_.Quoted(columns_[i].name), i));
    return Join(items, ", ");
  }

  Status FindChanges(const TargetColumn& column, const std::string& type, Rejections& changed) {
    RC_ASSIGN(const std::string query, dialect_.changes(connection_, kWaiting, column, type));
    // Only a statement that gives no rows tells a value's fault from the server's.
    RC_TRY(
        connection_.Execute(fmt::format("CREATE TEMP TABLE recolumn_changes AS SELECT n, v, "
                                        "count(*) OVER () AS total FROM ({}) c ORDER BY n LIMIT {}",
                                        query, Rejections::kExamplesPerCause)));
    RC_ASSIGN(const auto rows, connection_.Rows("SELECT * FROM recolumn_changes ORDER BY n"));
    RC_TRY(connection_.Execute("DROP TABLE recolumn_changes"));
    const std::string reason = fmt::format("would be changed by the target's type, {}", type);
    for (const Row& row : rows) {
      Rejections::Tally& tally = changed.refused[{column.name, reason}];
      tally.count = NumberIn(row[2]);
      tally.first.push_back(
          {name_.name, NumberIn(row[0]), column.name, row[1].value_or(""), reason});
    }
    return {};
  }

  Connection& connection_;
  const SqlDialect& dialect_;
  TableName name_;
  std::vector<TargetColumn> columns_;
  std::vector<std::string> types_;  // The target's, for each of the columns.
  bool exists_ = false;
  bool appends_ = false;
  bool waits_ = false;
};

// The driver chooses the types. So rows go only into a table that has the very types that are sent.
class DriverTarget final : public Target {
 public:
  DriverTarget(Connection& connection, TableName name, Type sent,
               std::shared_ptr<arrow::Schema> existing, ExportMode mode)
      : connection_(connection),
        name_(std::move(name)),
        sent_(std::move(sent)),
        existing_(std::move(existing)),
        mode_(!existing_                     ? "create"
              : mode == ExportMode::kReplace ? "replace"
                                             : "append"),
        checks_(mode_ == "append") {}

  [[nodiscard]] bool exists() const override { return existing_ != nullptr; }
  [[nodiscard]] Type sent() const override { return sent_; }
  Status Begin() override { return {}; }

  Status Add(const arrow::RecordBatch& batch) override {
    for (const auto& field :
         std::exchange(checks_, false) ? batch.schema()->fields() : arrow::FieldVector()) {
      const auto own = existing_->GetFieldByName(field->name());
      if (own && own->type()->Equals(field->type())) continue;
      return Fail(
          ErrorKind::kRefused,
          fmt::format("the table {} has no column {} of the type {}, and might change its values",
                      name_.name, field->name(), field->type()->ToString()),
          "export to a new table, and copy the rows from there");
    }
    return connection_.Load(name_, std::exchange(mode_, "append"), /*is_temporary=*/false, batch);
  }

  Result<Rejections> Finish() override { return Rejections(); }

 private:
  Connection& connection_;
  TableName name_;
  Type sent_;
  std::shared_ptr<arrow::Schema> existing_;
  std::string_view mode_;
  bool checks_;
};
}  // namespace

Result<std::unique_ptr<Target>> Target::Open(Connection& connection, const TableName& name,
                                             std::vector<TargetColumn> columns, ExportMode mode) {
  const Address::Kind kind = connection.address().kind;
  if (kind == Address::Kind::kOther) {
    RC_ASSIGN(auto existing, connection.SchemaOf(name));
    if (existing && mode == ExportMode::kCreate) return TableExists(connection.address(), name);
    return std::make_unique<DriverTarget>(connection, name, SentTypes(connection, columns),
                                          std::move(existing), mode);
  }
  auto target = std::make_unique<SqlTarget>(
      connection, kind == Address::Kind::kPostgres ? PostgresDialect() : SqliteDialect(), name,
      std::move(columns));
  RC_TRY(target->Plan(mode));
  return target;
}

std::unexpected<Error> TableExists(const Address& address, const TableName& table) {
  return FailAt(ErrorKind::kRefused, address.shown, fmt::format("the table {} exists", table.name),
                "pass --mode append or --mode replace, or name another with --table");
}

Result<std::vector<size_t>> MatchColumns(const Address& address, const TableName& table,
                                         const NameIndex& own,
                                         std::span<const TargetColumn> columns) {
  std::vector<size_t> places;
  std::map<size_t, std::string_view> taken;
  for (const TargetColumn& column : columns) {
    const auto place = own.Find(column.name);
    if (!place) {
      return FailAt(ErrorKind::kRefused, address.shown,
                    fmt::format("the table {} has no column {}", table.name, column.name),
                    "add it there, or use --mode replace");
    }
    // SQLite would keep the values of one, and report nothing.
    if (const auto [first, is_free] = taken.try_emplace(*place, column.name); !is_free) {
      return FailAt(ErrorKind::kRefused, address.shown,
                    fmt::format("the table {} has only one column for {} and {}", table.name,
                                first->second, column.name),
                    "rename one of them with `recolumn alter`, and add it there");
    }
    places.push_back(*place);
  }
  return places;
}

}  // namespace recolumn::database
