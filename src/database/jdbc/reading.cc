#include "database/jdbc/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <regex>

#include "base/text.h"
#include "database/jdbc/rows.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn::database::jdbc {
namespace {

// Spark puts its predicates outside our query, which therefore also gives the key as it is.
constexpr const char* kKeyAlias = "k";

// One pass counts the rows, and finds the scale of numbers that declare none.
Status Profile(Session& session, Source& source) {
  std::vector<std::string> questions = {"count(*)"};
  for (const SourceColumn& column : source.columns) {
    if (!IsOpenDecimal(column.type)) continue;
    questions.push_back(fmt::format("max({})", fmt::format(fmt::runtime(session.dialect().scale_of),
                                                           session.Quoted(column.name))));
  }
  RC_ASSIGN(const auto rows,
            session.Rows(fmt::format("SELECT {} FROM {}", Join(questions, ", "), source.from)));
  auto answer = rows.at(0).begin();
  source.rows = NumberIn(*answer++);
  for (SourceColumn& column : source.columns) {
    if (IsOpenDecimal(column.type))
      column.type = Type::Decimal(kMaxDecimalDigits,
                                  std::min<int64_t>(NumberIn(*answer++), kMaxDecimalDigits));
  }
  return {};
}

// Any bound will do, so one whose spelling depends on the server's settings is passed over.
std::optional<std::string> BoundOf(const SourceColumn& key, const std::string& text) {
  static const std::regex kNumber(R"(-?\d{1,65}(\.\d{1,65})?)");
  constexpr size_t kLongest = 1000;
  if (text.size() > kLongest || text.contains('\\') || Printable(text) != text) return std::nullopt;
  if (key.type.kind > TypeKind::kDecimal) return Literal(text);
  return std::regex_match(text, kNumber) ? std::optional(text) : std::nullopt;
}

Status SplitAtQuantiles(Session& session, const SourceColumn& column, int64_t readers,
                        Source& source) {
  const std::string key = session.Quoted(column.name);
  std::vector<std::string> places;
  for (int64_t i = 1; i < readers; ++i)
    places.push_back(std::to_string(source.rows * i / readers + 1));
  // NULLs go with the first split, and so count as the least.
  RC_ASSIGN(const auto rows, session.Rows(fmt::format(
                                 "SELECT {3} FROM (SELECT {0}, row_number() OVER (ORDER BY CASE "
                                 "WHEN {0} IS NULL THEN 0 ELSE 1 END, {0}) recolumn_place FROM "
                                 "{1}) r WHERE recolumn_place IN ({2}) ORDER BY recolumn_place",
                                 key, source.from, Join(places, ", "), column.expression)));
  std::vector<std::string> bounds;
  for (const Row& row : rows) {
    if (auto bound = row.front().and_then(std::bind_front(BoundOf, column)))
      bounds.push_back(*std::move(bound));
  }
  SplitAt(session.Quoted(kKeyAlias), std::move(bounds), source);
  source.split_key = column.name;
  return {};
}

}  // namespace

Result<Source> Describe(Session& session, const SourceRequest& request) {
  Source source{.from = FromQuery(request.query)};
  std::string key = request.order_by.empty() ? "" : request.order_by.front();
  std::vector<Column> columns;
  if (source.from.empty()) {
    RC_ASSIGN(const TableName name, TableName::Parse(request.table));
    RC_ASSIGN(const auto table, session.Find(name));
    if (!table)
      return FailAt(ErrorKind::kNotFound, session.address().shown,
                    "there is no table " + request.table,
                    "write SCHEMA.TABLE if it is not in the user's own schema");
    source.from = session.Quoted(table->name);
    columns = table->columns;
    if (key.empty()) {
      RC_ASSIGN(key, session.KeyOf(table->name));
    }
  } else {
    RC_ASSIGN(columns, session.ColumnsOf(source.from));
  }
  for (const Column& column : columns)
    source.columns.push_back({column.name, column.expression, column.type, column.native});
  RC_TRY(OrderAsAsked(request, source));
  RC_TRY(Profile(session, source));
  if (!request.split_by.empty()) key = request.split_by;
  const int64_t readers = ReadersFor(request, source.rows);
  if (readers < 2 || key.empty()) return source;
  RC_ASSIGN(const SourceColumn* column, FindColumn(source, key));
  if (column->type.kind != TypeKind::kBinary)
    RC_TRY(SplitAtQuantiles(session, *column, readers, source));
  return source;
}

Json ReadingOf(const Session& session, const Source& source) {
  std::vector<std::string> selected;
  std::vector<std::string> fetched;
  for (const SourceColumn& column : source.columns) {
    // Numbered from 1, as in ORDER BY.
    const std::string alias = fmt::format("c{}", selected.size() + 1);
    selected.push_back(fmt::format("{} AS {}", column.expression, session.Quoted(alias)));
    fetched.push_back(fmt::format("{} {}", alias, TypeText(FetchedType(column.type))));
  }
  if (!source.split_key.empty())
    selected.push_back(
        fmt::format("{} AS {}", session.Quoted(source.split_key), session.Quoted(kKeyAlias)));
  return {{"from", fmt::format("(SELECT {} FROM {}) s", Join(selected, ", "), source.from)},
          {"schema", Join(fetched, ", ")},
          {"columns", fetched.size()},
          {"predicates", source.splits},
          {"order_by", source.order_by}};
}

}  // namespace recolumn::database::jdbc
