// DescribePostgres of source.h.
#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <span>

#include "base/text.h"
#include "database/postgres_catalog.h"
#include "database/source.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn::database {
namespace {

constexpr int64_t kSampleRows = 200'000;
constexpr int64_t kUsualPageBytes = 8192;

// The types that the driver hands over exactly as they are.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kPlainTypes = {
    {{"boolean", "boolean"},
     {"smallint", "smallint"},
     {"integer", "int"},
     {"bigint", "bigint"},
     {"real", "float"},
     {"double precision", "double"},
     {"bytea", "binary"},
     {"date", "date"},
     {"timestamp without time zone", "timestamp"},
     {"timestamp with time zone", "timestamp"}}};

// A decimal that has yet to get its precision has none. Numbers come as text, and so never as
// doubles.
SourceColumn ColumnOf(const Connection& connection, const SqlColumn& own) {
  const bool is_array = own.type.ends_with("[]");
  std::string base = own.type.substr(0, own.type.size() - (is_array ? 2 : 0));
  const std::string modified = base;
  if (const size_t open = base.find('('); open != std::string::npos)
    base.erase(open, base.find(')', open) + 1 - open);
  Type type = Type::Of(TypeKind::kString);
  std::string fetched = "text";
  if (const auto* plain =
          std::ranges::find(kPlainTypes, base, [](const auto& entry) { return entry.first; });
      plain != kPlainTypes.end()) {
    type = ParseType(plain->second).value_or(type);
    fetched = base;
  } else if (base == "numeric" || base == "money") {
    const auto declared = base != modified ? ParseType("decimal" + modified.substr(base.size()))
                                           : Type::Of(TypeKind::kDecimal);
    type = declared.value_or(Type::Of(TypeKind::kDecimal));
    fetched = "numeric";
  }
  return {own.name,
          fmt::format("{}::{}{}", connection.Quoted(own.name), fetched, is_array ? "[]" : ""),
          is_array ? Type::Array(type) : type, own.type};
}

Result<std::vector<SqlColumn>> ColumnsOfQuery(Connection& connection, const std::string& from) {
  std::vector<SqlColumn> columns;
  std::vector<std::string> types;
  {
    RC_ASSIGN(const auto cursor, connection.Query(fmt::format("SELECT * FROM {} LIMIT 0", from)));
    for (const auto& field : cursor->schema().fields()) {
      columns.push_back({field->name()});
      // COALESCE gives a domain's base type.
      types.push_back(
          fmt::format("pg_typeof(coalesce(e.{}, NULL))::text", connection.Quoted(field->name())));
    }
    RC_TRY(cursor->Next());
  }
  RC_ASSIGN(const Row row,
            connection.OneRow(fmt::format(
                "SELECT {} FROM (SELECT 1) one LEFT JOIN (SELECT * FROM {} LIMIT 0) e ON true",
                Join(types, ", "), from)));
  for (size_t i = 0; i < columns.size(); ++i) columns[i].type = row[i].value_or("");
  return columns;
}

// One pass counts the rows, and asks what the catalog does not know.
Status Profile(Connection& connection, Source& source) {
  std::vector<std::string> questions = {"count(*)"};
  const auto leaf_of = [](SourceColumn& column) -> Type& {
    return column.type.IsNested() ? column.type.children.front().type : column.type;
  };
  for (SourceColumn& column : source.columns) {
    const std::string& value = column.expression;
    if (column.type.IsNested())
      questions.push_back(fmt::format(
          "count(*) FILTER (WHERE array_ndims({0}) > 1 OR array_lower({0}, 1) <> 1)", value));
    if (!IsOpenDecimal(leaf_of(column))) continue;
    for (const std::string_view measure :
         {"scale({0})",
          "CASE WHEN scale({0}) IS NOT NULL THEN length(ltrim(trunc(abs({0}))::text, '0')) END"}) {
      const auto of = [&](const std::string& number) {
        return fmt::format(fmt::runtime(measure), number);
      };
      questions.push_back(
          column.type.IsNested()
              ? fmt::format("max((SELECT max({}) FROM unnest({}) n))", of("n"), value)
              : fmt::format("max({})", of(value)));
    }
  }
  RC_ASSIGN(const Row row, connection.OneRow(fmt::format("SELECT {} FROM {}", Join(questions, ", "),
                                                         source.from)));
  auto answer = row.begin();
  source.rows = NumberIn(*answer++);
  for (SourceColumn& column : source.columns) {
    const std::string place = "column " + column.name;
    if (column.type.IsNested() && NumberIn(*answer++) > 0) {
      return FailAt(ErrorKind::kRefused, place,
                    "it holds arrays of several dimensions, or that do not start at 1",
                    "cast it to text with --query");
    }
    if (!IsOpenDecimal(leaf_of(column))) continue;
    const int64_t scale = NumberIn(*answer++);
    const int64_t whole = NumberIn(*answer++);
    if (scale + whole > kMaxDecimalDigits) {
      return FailAt(ErrorKind::kRefused, place,
                    fmt::format("its values need {} digits, and a decimal has at most {}",
                                scale + whole, kMaxDecimalDigits),
                    "round it, or cast it to text, with --query");
    }
    // Later loads then have all the room that there is.
    leaf_of(column) = Type::Decimal(kMaxDecimalDigits, static_cast<int>(scale));
  }
  return {};
}

Status SplitAtQuantiles(Connection& connection, const std::string& name, int64_t readers,
                        bool can_sample, Source& source) {
  const std::string key = connection.Quoted(name);
  std::vector<std::string> fractions;
  for (int64_t i = 1; i < readers; ++i)
    fractions.push_back(fmt::format("{}", static_cast<double>(i) / static_cast<double>(readers)));
  const std::string sample =
      can_sample && source.rows > kSampleRows
          ? fmt::format(" TABLESAMPLE SYSTEM ({}) REPEATABLE (1)",
                        100.0 * kSampleRows / static_cast<double>(source.rows))
          : "";
  RC_ASSIGN(const auto rows,
            connection.Rows(fmt::format("SELECT unnest(percentile_disc(ARRAY[{}]::float8[]) WITHIN "
                                        "GROUP (ORDER BY {}))::text FROM {}{}",
                                        Join(fractions, ", "), key, source.from, sample)));
  std::vector<std::string> bounds;
  for (const Row& row : rows) {
    if (const auto& bound = row.front()) bounds.push_back(Literal(*bound));
  }
  SplitAt(key, std::move(bounds), source);
  source.split_key = name;
  return {};
}

Status Split(Connection& connection, const SourceRequest& request,
             const std::optional<PostgresTable>& table, Source& source) {
  const int64_t readers = ReadersFor(request, source.rows);
  if (readers < 2) return {};
  // Split by its first key, each partition goes to one reader, and so into few files.
  std::string key = !request.split_by.empty()   ? request.split_by
                    : !request.order_by.empty() ? request.order_by.front()
                    : table                     ? table->key
                                                : "";
  if (!key.empty()) {
    RC_ASSIGN(const SourceColumn* column, FindColumn(source, key));
    if (column->type.IsNested())
      return Fail(ErrorKind::kUsage, "an array cannot split a table", "name another column");
    return SplitAtQuantiles(connection, column->name, readers, table && table->has_pages, source);
  }
  if (!table || !table->has_pages) return {};
  std::vector<std::string> bounds;
  for (int64_t i = 1; i < readers; ++i)
    bounds.push_back(fmt::format("'({},0)'", table->pages * i / readers));
  SplitAt("ctid", std::move(bounds), source, /*may_be_null=*/false);
  source.split_key = "its pages";
  return {};
}
}  // namespace

Status DescribePostgres(Connection& connection, const SourceRequest& request, Source& source) {
  std::optional<PostgresTable> table;
  std::vector<SqlColumn> columns;
  if (source.from.empty()) {
    RC_ASSIGN(const TableName name, TableName::Parse(request.table));
    RC_ASSIGN(table, FindPostgresTable(connection, name));
    if (!table)
      return FailAt(ErrorKind::kNotFound, connection.address().shown,
                    "there is no table " + request.table,
                    "write SCHEMA.TABLE if it is not on the search path");
    source.from = connection.Quoted(table->name);
    columns = table->columns;
  } else {
    RC_ASSIGN(columns, ColumnsOfQuery(connection, source.from));
  }
  for (const SqlColumn& column : columns) source.columns.push_back(ColumnOf(connection, column));
  RC_TRY(Profile(connection, source));
  constexpr int64_t kUsualValueBytes = 12;
  source.row_bytes = table && table->has_pages ? table->pages * kUsualPageBytes / (source.rows + 1)
                                               : kUsualValueBytes * std::ssize(columns);
  return Split(connection, request, table, source);
}

}  // namespace recolumn::database
