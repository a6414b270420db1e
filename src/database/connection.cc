#include "database/connection.h"

#include <absl/strings/str_replace.h>
#include <adbc.h>
#include <arrow/array/array_base.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/text.h"

namespace recolumn::database {
namespace {

// Runs a call of ADBC's whose last argument is its error.
template <typename Function, typename... Arguments>
Status Call(const Address& address, Function function, Arguments... arguments) {
  AdbcError error{};
  const AdbcStatusCode code = function(arguments..., &error);
  std::string message(
      Trim(error.message != nullptr ? error.message : "the driver gives no reason"));
  const std::string_view state_class(static_cast<const char*>(error.sqlstate), 2);
  // The classes of SQLSTATE for data and for constraints.
  const bool is_refusal = state_class == "22" || state_class == "23" ||
                          code == ADBC_STATUS_INTEGRITY || message.contains("constraint failed");
  if (error.release != nullptr) error.release(&error);
  if (code == ADBC_STATUS_OK) return {};
  message.resize(std::min(message.find("Query was:"), message.size()));
  const ErrorKind kind = is_refusal                      ? ErrorKind::kRefused
                         : code == ADBC_STATUS_NOT_FOUND ? ErrorKind::kNotFound
                                                         : ErrorKind::kStorage;
  return FailAt(kind, address.shown,
                address.Scrubbed(absl::StrReplaceAll(Trim(message), {{"\n\t", " "}, {"\n", " "}})));
}

std::unexpected<Error> Failure(const Address& address, const arrow::Status& status) {
  return FailAt(ErrorKind::kStorage, address.shown,
                address.Scrubbed(std::string(Trim(status.message()))));
}

class Statement {
 public:
  explicit Statement(const Address& address) : address_(address) {}
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() {
    if (handle_.private_data != nullptr)
      std::ignore = Call(address_, AdbcStatementRelease, &handle_);
  }

  Status Open(AdbcConnection& connection, const Connection::Options& options) {
    RC_TRY(Call(address_, AdbcStatementNew, &connection, &handle_));
    for (const auto& [key, value] : options) RC_TRY(Do(AdbcStatementSetOption, key, value.c_str()));
    return {};
  }

  template <typename Function, typename... Arguments>
  Status Do(Function function, Arguments... arguments) {
    return Call(address_, function, &handle_, arguments...);
  }

 private:
  const Address& address_;
  AdbcStatement handle_{};
};

class AdbcCursor final : public Cursor {
 public:
  explicit AdbcCursor(const Address& address) : address_(address), statement_(address) {}

  Status Open(AdbcConnection& connection, const std::string& sql,
              const Connection::Options& options) {
    RC_TRY(statement_.Open(connection, options));
    RC_TRY(statement_.Do(AdbcStatementSetSqlQuery, sql.c_str()));
    ArrowArrayStream stream{};
    RC_TRY(statement_.Do(AdbcStatementExecuteQuery, &stream, nullptr));
    auto reader = arrow::ImportRecordBatchReader(&stream);
    if (!reader.ok()) return Failure(address_, reader.status());
    reader_ = *std::move(reader);
    return {};
  }

  [[nodiscard]] const arrow::Schema& schema() const override { return *reader_->schema(); }

  Result<std::shared_ptr<arrow::RecordBatch>> Next() override {
    auto batch = reader_->Next();
    if (!batch.ok()) return Failure(address_, batch.status());
    return *std::move(batch);
  }

 private:
  const Address& address_;
  Statement statement_;
  std::shared_ptr<arrow::RecordBatchReader> reader_;
};

Result<std::string> UriFor(const Address& address, Connection::Access access) {
  using enum Connection::Access;
  if (address.kind != Address::Kind::kSqlite) return address.uri;
  std::error_code unknown;
  const bool exists = std::filesystem::exists(address.uri, unknown);
  if (!exists && access == kRead)
    return FailAt(ErrorKind::kNotFound, address.uri, "there is no such file");
  if (!exists && access == kTry) return ":memory:";
  return "file:" + absl::StrReplaceAll(address.uri, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}}) +
         (access == kRead ? "?mode=ro" : "");
}

class AdbcSession final : public Connection {
 public:
  explicit AdbcSession(Address address) : address_(std::move(address)) {}
  AdbcSession(const AdbcSession&) = delete;
  AdbcSession& operator=(const AdbcSession&) = delete;
  ~AdbcSession() override {
    if (is_open_) std::ignore = Call(address_, AdbcConnectionRollback, &connection_);
    if (connection_.private_data != nullptr)
      std::ignore = Call(address_, AdbcConnectionRelease, &connection_);
    if (database_.private_data != nullptr)
      std::ignore = Call(address_, AdbcDatabaseRelease, &database_);
  }

  Status Open(Access access) {
    RC_ASSIGN(const std::string uri, UriFor(address_, access));
    RC_TRY(Call(address_, AdbcDatabaseNew, &database_));
    RC_TRY(Call(address_, AdbcDatabaseSetOption, &database_, "driver", address_.driver.c_str()));
    RC_TRY(Call(address_, AdbcDatabaseSetOption, &database_, ADBC_OPTION_URI, uri.c_str()));
    RC_TRY(Call(address_, AdbcDatabaseInit, &database_));
    RC_TRY(Call(address_, AdbcConnectionNew, &connection_));
    RC_TRY(Call(address_, AdbcConnectionInit, &connection_, &database_));
    if (address_.kind == Address::Kind::kPostgres) {
      // Values that pass as text must not depend on the server's settings.
      for (const char* setting :
           {"TIME ZONE 'GMT'", "standard_conforming_strings = on", "DateStyle = ISO",
            "IntervalStyle = postgres", "extra_float_digits = 3", "client_encoding = UTF8",
            "client_min_messages = error"}) {
        RC_TRY(Execute(std::string("SET ") + setting));
      }
    }
    const Status begun = Call(address_, AdbcConnectionSetOption, &connection_,
                              ADBC_CONNECTION_OPTION_AUTOCOMMIT, ADBC_OPTION_VALUE_DISABLED);
    is_open_ = begun.has_value();
    // Reading needs none where the counts are compared.
    return access == Access::kRead && address_.kind == Address::Kind::kOther ? Status() : begun;
  }

  [[nodiscard]] const Address& address() const override { return address_; }

  Status Execute(const std::string& sql) override {
    Statement statement(address_);
    RC_TRY(statement.Open(connection_, {}));
    RC_TRY(statement.Do(AdbcStatementSetSqlQuery, sql.c_str()));
    return statement.Do(AdbcStatementExecuteQuery, nullptr, nullptr);
  }

  Result<std::unique_ptr<Cursor>> Query(const std::string& sql, const Options& options) override {
    auto cursor = std::make_unique<AdbcCursor>(address_);
    RC_TRY(cursor->Open(connection_, sql, options));
    return cursor;
  }

  Status Load(const TableName& table, std::string_view mode, bool is_temporary,
              const arrow::RecordBatch& batch) override {
    Options options = {{ADBC_INGEST_OPTION_TARGET_TABLE, table.name},
                       {ADBC_INGEST_OPTION_MODE, fmt::format("adbc.ingest.mode.{}", mode)}};
    if (is_temporary) options.emplace_back(ADBC_INGEST_OPTION_TEMPORARY, ADBC_OPTION_VALUE_ENABLED);
    if (!table.schema.empty())
      options.emplace_back(ADBC_INGEST_OPTION_TARGET_DB_SCHEMA, table.schema);
    Statement statement(address_);
    RC_TRY(statement.Open(connection_, options));
    ArrowArray array{};
    ArrowSchema schema{};
    if (const arrow::Status exported = arrow::ExportRecordBatch(batch, &array, &schema);
        !exported.ok())
      return Failure(address_, exported);
    const Status bound = statement.Do(AdbcStatementBind, &array, &schema);
    // A driver moves what it takes, and leaves the rest to us.
    if (array.release != nullptr) array.release(&array);
    if (schema.release != nullptr) schema.release(&schema);
    RC_TRY(bound);
    return statement.Do(AdbcStatementExecuteQuery, nullptr, nullptr);
  }

  Result<std::shared_ptr<arrow::Schema>> SchemaOf(const TableName& table) override {
    ArrowSchema schema{};
    const Status found =
        Call(address_, AdbcConnectionGetTableSchema, &connection_, nullptr,
             table.schema.empty() ? nullptr : table.schema.c_str(), table.name.c_str(), &schema);
    if (!found && found.error().kind == ErrorKind::kNotFound) return nullptr;
    RC_TRY(found);
    auto imported = arrow::ImportSchema(&schema);
    if (!imported.ok()) return Failure(address_, imported.status());
    return *std::move(imported);
  }

  Status Commit() override { return Call(address_, AdbcConnectionCommit, &connection_); }

 private:
  Address address_;
  AdbcDatabase database_{};
  AdbcConnection connection_{};
  bool is_open_ = false;
};

}  // namespace

Result<std::unique_ptr<Connection>> Connection::Open(const Address& address, Access access) {
  auto session = std::make_unique<AdbcSession>(address);
  RC_TRY(session->Open(access));
  return session;
}

Result<std::vector<Row>> Connection::Rows(const std::string& sql) {
  RC_ASSIGN(const auto cursor, Query(sql));
  std::vector<Row> rows;
  while (true) {
    RC_ASSIGN(const auto batch, cursor->Next());
    if (!batch) return rows;
    for (int64_t i = 0; i < batch->num_rows(); ++i) {
      Row& row = rows.emplace_back();
      for (const auto& column : batch->columns()) {
        const auto cell = column->GetScalar(i);
        if (!cell.ok()) return Failure(address(), cell.status());
        row.push_back((*cell)->is_valid ? std::optional((*cell)->ToString()) : std::nullopt);
      }
    }
  }
}

Result<Row> Connection::OneRow(const std::string& sql) {
  RC_ASSIGN(std::vector<Row> rows, Rows(sql));
  if (rows.empty())
    return FailAt(ErrorKind::kStorage, address().shown,
                  "the database gave no row where one is due");
  return std::move(rows.front());
}

char Connection::quote() const {
  const bool takes_backticks =
      address().kind == Address::Kind::kOther &&
      (address().driver.contains("mysql") || address().driver.contains("bigquery"));
  return takes_backticks ? '`' : '"';
}

int64_t NumberIn(const std::optional<std::string>& cell) {
  int64_t number = 0;
  if (cell) std::from_chars(cell->data(), cell->data() + cell->size(), number);
  return number;
}

}  // namespace recolumn::database
