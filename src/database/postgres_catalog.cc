#include "database/postgres_catalog.h"

#include <fmt/format.h>

#include "base/text.h"

namespace recolumn::database {

Result<std::optional<PostgresTable>> FindPostgresTable(Connection& connection,
                                                       const TableName& name) {
  const TableName lower{LowerCase(name.schema), LowerCase(name.name)};
  RC_ASSIGN(
      const auto found,
      connection.Rows(fmt::format(
          "SELECT c.oid::int8, n.nspname::text, c.relname::text, c.relkind IN ('r', 'm') AND NOT "
          "c.relhassubclass, pg_relation_size(c.oid) / current_setting('block_size')::int8,"
          " (SELECT a.attname::text FROM pg_index i JOIN pg_attribute a ON a.attrelid = c.oid AND "
          "a.attnum = i.indkey[0] WHERE i.indrelid = c.oid AND i.indisprimary)"
          " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = "
          "coalesce(to_regclass({}), to_regclass({}))",
          Literal(connection.Quoted(name)), Literal(connection.Quoted(lower)))));
  if (found.empty()) return std::nullopt;
  const Row& row = found.front();
  PostgresTable table{{row[1].value_or(""), row[2].value_or("")},
                      row[3] == "true",
                      NumberIn(row[4]),
                      row[5].value_or("")};
  RC_ASSIGN(const auto columns,
            connection.Rows(fmt::format(
                "SELECT a.attname::text, CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, "
                "t.typtypmod) ELSE format_type(a.atttypid, a.atttypmod) END"
                " FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid WHERE a.attrelid = {} "
                "AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum",
                NumberIn(row[0]))));
  for (const Row& column : columns)
    table.columns.push_back({column[0].value_or(""), column[1].value_or("")});
  return table;
}

}  // namespace recolumn::database
