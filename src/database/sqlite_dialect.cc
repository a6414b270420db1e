// SqliteDialect of sql_dialect.h.
#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "database/sql_dialect.h"

namespace recolumn::database {
namespace {

Result<std::optional<ExistingTable>> Find(Connection& connection, const TableName& name) {
  if (!name.schema.empty() && name.schema != "main")
    return Fail(ErrorKind::kUsage, "SQLite has no schemas",
                "put double quotes around a name that holds a dot");
  RC_ASSIGN(const auto rows,
            connection.Rows(
                fmt::format("SELECT name, type FROM pragma_table_info({})", Literal(name.name))));
  ExistingTable table{{.name = name.name}};
  for (const Row& row : rows) table.columns.push_back({row[0].value_or(""), row[1].value_or("")});
  return rows.empty() ? std::nullopt : std::optional(table);
}

// With no type, a column keeps whatever it is given.
std::string NoType(const Type& /*declared*/) { return ""; }

std::string NewType(const TargetColumn& column) {
  // A DECIMAL column holds doubles, which have so many digits. A name with TEXT in it holds text.
  constexpr int kDigitsOfDouble = 15;
  const Type& type = column.declared;
  switch (type.kind) {
    case TypeKind::kBoolean:
      return "BOOLEAN";
    case TypeKind::kInteger:
      return "INTEGER";
    case TypeKind::kFloating:
      return "REAL";
    case TypeKind::kDecimal:
      return fmt::format("DECIMAL{}({},{})", type.precision > kDigitsOfDouble ? "_TEXT" : "",
                         type.precision, type.scale);
    case TypeKind::kBinary:
      return "BLOB";
    case TypeKind::kDate:
      return "DATE";
    case TypeKind::kTimestamp:
      return "TIMESTAMP";
    default:
      return "TEXT";
  }
}

bool Takes(const TargetColumn& column, const std::string& type) {
  return type.empty() || EqualsIgnoringCase(type, NewType(column));
}

std::string Converted(const std::string& name, const std::string& /*type*/) { return "s." + name; }

// The rules by which SQLite derives a column's affinity from the name of its type.
std::string_view AffinityOf(const std::string& type) {
  const std::string name = LowerCase(type);
  if (name.contains("int")) return "INTEGER";
  if (name.contains("char") || name.contains("clob") || name.contains("text")) return "TEXT";
  if (name.contains("blob")) return "BLOB";
  return name.contains("real") || name.contains("floa") || name.contains("doub") ? "REAL"
                                                                                 : "NUMERIC";
}

// Only storing a value shows what an affinity makes of it.
Result<std::string> Changes(Connection& connection, const std::string& waiting,
                            const TargetColumn& column, const std::string& type) {
  const std::string name = connection.Quoted(column.name);
  RC_TRY(connection.Execute("DROP TABLE IF EXISTS temp.recolumn_probe"));
  RC_TRY(connection.Execute(
      fmt::format("CREATE TEMP TABLE recolumn_probe (n INTEGER PRIMARY KEY, sent, kept {})",
                  AffinityOf(type))));
  RC_TRY(connection.Execute(fmt::format(
      "INSERT INTO temp.recolumn_probe SELECT NULL, {0}, {0} FROM {1}", name, waiting)));
  const std::string as_decimal =
      column.declared.kind == TypeKind::kDecimal
          ? fmt::format(" OR printf('%.{}f', kept) = +sent", column.declared.scale)
          : "";
  return fmt::format(
      "SELECT n, CAST(sent AS TEXT) AS v FROM temp.recolumn_probe WHERE NOT CASE WHEN typeof(sent) "
      "= typeof(kept) THEN 1"
      " WHEN typeof(sent) = 'text' THEN CAST(kept AS TEXT) = +sent{} ELSE CAST(kept AS NUMERIC) = "
      "+sent END",
      as_decimal);
}
}  // namespace

const SqlDialect& SqliteDialect() {
  static constexpr SqlDialect kDialect = {Find, NoType, NewType, Takes, Converted, Changes};
  return kDialect;
}

}  // namespace recolumn::database
