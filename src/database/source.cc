#include "database/source.h"

#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "database/from_arrow.h"
#include "schema/hive_type.h"
#include "schema/name_index.h"

namespace recolumn::database {
namespace {

constexpr const char* kOneMoment = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";

Status DescribeAny(Connection& connection, const SourceRequest& request, Source& source) {
  if (source.from.empty()) {
    RC_ASSIGN(const TableName table, TableName::Parse(request.table));
    source.from = connection.Quoted(table);
  }
  RC_ASSIGN(const Row count, connection.OneRow("SELECT count(*) FROM " + source.from));
  source.rows = NumberIn(count.front());
  // Some drivers find the types only in the first rows.
  RC_ASSIGN(const auto cursor, connection.Query("SELECT * FROM " + source.from));
  for (const auto& field : cursor->schema().fields()) {
    RC_ASSIGN(const Type type, At("column " + field->name(), TypeOfArrow(*field->type())));
    source.columns.push_back(
        {field->name(), connection.Quoted(field->name()), DeclarableTypeOf(type)});
  }
  return {};
}

std::string SelectOf(const Source& source, size_t split) {
  const auto expressions = std::ranges::to<std::vector>(
      source.columns | std::views::transform(&SourceColumn::expression));
  std::string sql = fmt::format("SELECT {} FROM {}", Join(expressions, ", "), source.from);
  if (!source.splits[split].empty()) sql += " WHERE " + source.splits[split];
  if (!source.order_by.empty()) sql += " ORDER BY " + Join(source.order_by, ", ");
  return source.first_row.empty()
             ? sql
             : fmt::format("SELECT {} UNION ALL SELECT * FROM ({})", source.first_row, sql);
}
}  // namespace

Result<std::unique_ptr<Snapshot>> Snapshot::Take(const Address& address) {
  auto snapshot = std::make_unique<Snapshot>();
  RC_ASSIGN(snapshot->connection_, Connection::Open(address, Connection::Access::kRead));
  if (address.kind != Address::Kind::kPostgres) return snapshot;
  RC_TRY(snapshot->connection_->Execute(kOneMoment));
  RC_ASSIGN(const Row id, snapshot->connection_->OneRow("SELECT pg_export_snapshot()"));
  snapshot->id_ = id.front().value_or("");
  return snapshot;
}

Result<Source> Snapshot::Describe(const SourceRequest& request) {
  Source source{.from = FromQuery(request.query)};
  constexpr std::array kDescribers = {DescribePostgres, DescribeSqlite, DescribeAny};
  RC_TRY(
      kDescribers[std::to_underlying(connection_->address().kind)](*connection_, request, source));
  RC_TRY(OrderAsAsked(request, source));
  return source;
}

Status Snapshot::Read(const Source& source, size_t split, int64_t fetch_rows,
                      const std::function<Status(Cursor&)>& read) {
  constexpr int64_t kFetchBytes = int64_t{2} << 20;
  constexpr int64_t kMostFetchBytes = int64_t{1} << 30;
  const Address& address = connection_->address();
  const int64_t row_bytes = std::max<int64_t>(source.row_bytes, 16);
  Connection::Options options;
  std::unique_ptr<Connection> own;
  if (IsShared()) {
    RC_ASSIGN(own, Connection::Open(address, Connection::Access::kRead));
    RC_TRY(own->Execute(kOneMoment));
    RC_TRY(own->Execute("SET TRANSACTION SNAPSHOT " + Literal(id_)));
    options = {{"adbc.postgresql.batch_size_hint_bytes",
                std::to_string(fetch_rows > 0 ? std::min(fetch_rows * row_bytes, kMostFetchBytes)
                                              : kFetchBytes)}};
  } else if (address.kind == Address::Kind::kSqlite) {
    options = {{"adbc.sqlite.query.batch_rows",
                std::to_string(fetch_rows > 0 ? fetch_rows : kFetchBytes / row_bytes + 1)}};
  }
  RC_ASSIGN(const auto cursor, (own ? own : connection_)->Query(SelectOf(source, split), options));
  return read(*cursor);
}

std::string FromQuery(std::string_view query) {
  for (query = Trim(query); query.ends_with(';');) query = Trim(query.substr(0, query.size() - 1));
  // On a line of its own, the bracket is no part of a last comment.
  return query.empty() ? "" : fmt::format("({}\n) q", query);
}

Status OrderAsAsked(const SourceRequest& request, Source& source) {
  for (const std::string& name : request.order_by) {
    RC_ASSIGN(const SourceColumn* column, FindColumn(source, name));
    source.order_by.push_back(std::to_string(column - source.columns.data() + 1));
  }
  if (!request.split_by.empty()) RC_TRY(FindColumn(source, request.split_by));
  return {};
}

int64_t ReadersFor(const SourceRequest& request, int64_t rows) {
  constexpr int64_t kRowsPerReader = 50'000;
  return std::min<int64_t>(request.readers, request.splits_anyway ? rows : rows / kRowsPerReader);
}

void SplitAt(const std::string& key, std::vector<std::string> bounds, Source& source,
             bool may_be_null) {
  bounds.erase(std::ranges::unique(bounds).begin(), bounds.end());
  if (bounds.empty()) return;
  source.splits = {fmt::format("{} < {}", key, bounds.front())};
  if (may_be_null) source.splits.front() += fmt::format(" OR {} IS NULL", key);
  for (const auto& [low, high] : std::views::pairwise(bounds))
    source.splits.push_back(fmt::format("{0} >= {1} AND {0} < {2}", key, low, high));
  source.splits.push_back(fmt::format("{} >= {}", key, bounds.back()));
}

Result<const SourceColumn*> FindColumn(const Source& source, const std::string& name) {
  if (const auto place = NameIndex(source.columns).Find(name)) return &source.columns[*place];
  const auto names =
      std::ranges::to<std::vector>(source.columns | std::views::transform(&SourceColumn::name));
  return Fail(ErrorKind::kUsage, fmt::format("the source has no column \"{}\"", name),
              fmt::format("did you mean \"{}\"?", Nearest(name, names)));
}

}  // namespace recolumn::database
