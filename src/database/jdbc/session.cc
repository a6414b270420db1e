#include "database/jdbc/session.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"
#include "storage/environment.h"

namespace recolumn::database::jdbc {
namespace {

// By the names in java.sql.JDBCType.
constexpr std::array<std::pair<std::string_view, std::string_view>, 22> kHiveTypes = {
    {{"BOOLEAN", "boolean"},
     {"TINYINT", "tinyint"},
     {"SMALLINT", "smallint"},
     {"INTEGER", "int"},
     {"BIGINT", "bigint"},
     {"REAL", "float"},
     {"FLOAT", "double"},
     {"DOUBLE", "double"},
     {"DATE", "date"},
     {"TIMESTAMP", "timestamp"},
     {"TIMESTAMP_WITH_TIMEZONE", "timestamp"},
     {"BINARY", "binary"},
     {"VARBINARY", "binary"},
     {"LONGVARBINARY", "binary"},
     {"BLOB", "binary"},
     {"CHAR", "string"},
     {"VARCHAR", "string"},
     {"LONGVARCHAR", "string"},
     {"NCHAR", "string"},
     {"NVARCHAR", "string"},
     {"LONGNVARCHAR", "string"},
     {"CLOB", "string"}}};

Type DecimalOf(int precision, int scale) {
  return HiveTypeOf(Type::Decimal(precision, scale)).value_or(Type::Of(TypeKind::kDecimal));
}

}  // namespace

Result<std::unique_ptr<Session>> Session::Open(cluster::Cluster& cluster, Progress& progress,
                                               const Address& address) {
  RC_ASSIGN(const Dialect* dialect, At(address.shown, DialectOf(address.uri)));
  std::unique_ptr<Session> session(new Session(cluster, progress, address, *dialect));
  auto properties = dialect->properties;
  if (std::string password = EnvironmentVariable("RECOLUMN_JDBC_PASSWORD"); !password.empty())
    session->address_.secrets.push_back(properties["password"] = std::move(password));
  RC_TRY(session->Ask(
      {{"do", "connect"},
       {"url", address.uri},
       {"driver", address.driver.empty() ? std::string(dialect->driver_class) : address.driver},
       {"jar", dialect->jar},
       {"properties", properties},
       {"session", dialect->session}}));
  return session;
}

Result<cluster::Reply> Session::Scrubbed(Result<cluster::Reply> reply) const {
  if (!reply) reply.error().what = address_.Scrubbed(std::move(reply.error().what));
  return At(address_.shown, std::move(reply));
}

Result<cluster::Reply> Session::Ask(const Json& request, std::span<const std::string> jobs,
                                    int64_t amount) {
  return Scrubbed(cluster_.Ask(request, jobs, progress_, amount));
}

Result<std::vector<Row>> Session::Rows(const std::string& sql) {
  RC_ASSIGN(const cluster::Reply reply, Ask({{"do", "query"}, {"sql", sql}}));
  std::vector<Row> rows;
  for (const Json& cells : reply.head.at("rows")) {
    Row& row = rows.emplace_back();
    for (const Json& cell : cells)
      row.push_back(cell.is_null() ? std::nullopt : std::optional(cell.get<std::string>()));
  }
  return rows;
}

Status Session::Execute(const std::vector<std::string>& statements) {
  Progress unstoppable;
  RC_TRY(Scrubbed(cluster_.Ask({{"do", "execute"}, {"statements", statements}}, {}, unstoppable)));
  return {};
}

Column Session::ColumnOf(const Json& described) const {
  const std::string kind = described.at("kind");
  const int precision = described.at("precision");
  const int scale = described.at("scale");
  Column column{described.at("name"), LowerCase(described.at("type").get<std::string>()),
                Type::Of(TypeKind::kString)};
  std::string_view expression = dialect_.as_text;
  const auto* usual =
      std::ranges::find(kHiveTypes, kind, [](const auto& pair) { return pair.first; });
  if (const auto own = std::ranges::find(dialect_.own_types, column.native, &OwnType::name);
      own != dialect_.own_types.end()) {
    column.type = ParseType(own->hive).value_or(column.type);
    column.is_plain = true;
    expression = own->expression;
  } else if (kind == "DECIMAL" || kind == "NUMERIC") {
    column.type = DecimalOf(precision, scale);
    // Past 38 digits, it still rounds at its scale.
    column.is_plain = precision <= kMaxDecimalDigits;
  } else if (usual != kHiveTypes.end()) {
    column.type = ParseType(usual->second).value_or(column.type);
    column.is_plain = true;
    // Spark would move dates and times by its zone and its calendar.
    if (column.type.kind != TypeKind::kDate && column.type.kind != TypeKind::kTimestamp)
      expression = "{0}";
    if (kind.ends_with("VARCHAR") && precision > 0 && precision <= kMaxVarcharLength)
      column.longest = precision;
  }
  column.is_plain &= !std::ranges::contains(dialect_.lossy_types, column.native);
  constexpr int kBeforeFraction = 20;  // "2024-03-09 12:00:00."
  column.digits =
      dialect_.reports_scale_of_times ? scale : std::max(0, precision - kBeforeFraction);
  column.expression = fmt::format(fmt::runtime(expression), Quoted(column.name));
  return column;
}

Result<std::vector<Column>> Session::ColumnsOf(const std::string& from) {
  RC_ASSIGN(const cluster::Reply reply,
            Ask({{"do", "query"}, {"sql", fmt::format("SELECT * FROM {} WHERE 1 = 0", from)}}));
  std::vector<Column> columns;
  for (const Json& described : reply.head.at("columns")) columns.push_back(ColumnOf(described));
  return columns;
}

Result<std::optional<Table>> Session::Find(const TableName& name) {
  for (const TableName& spelled : {name, TableName{Folded(name.schema), Folded(name.name)}}) {
    auto columns = ColumnsOf(Quoted(spelled));
    if (columns) return Table{spelled, *std::move(columns)};
    if (!columns.error().what.contains(dialect_.missing)) RC_TRY(columns);
  }
  return std::nullopt;
}

Result<std::string> Session::KeyOf(const TableName& table) {
  RC_ASSIGN(const cluster::Reply reply,
            Ask({{"do", "key"}, {"schema", table.schema}, {"table", table.name}}));
  return reply.head.at("key").get<std::string>();
}

std::string Session::Quoted(std::string_view name) const { return Enclosed(name, dialect_.quote); }

std::string Session::Quoted(const TableName& table) const { return table.Quoted(dialect_.quote); }

std::string Session::Folded(const std::string& name) const {
  if (dialect_.folds == Dialect::Folds::kNever) return name;
  return dialect_.folds == Dialect::Folds::kUp ? absl::AsciiStrToUpper(name)
                                               : absl::AsciiStrToLower(name);
}

}  // namespace recolumn::database::jdbc
