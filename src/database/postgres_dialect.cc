// PostgresDialect of sql_dialect.h.
#include <fmt/format.h>

#include <optional>

#include "database/postgres_catalog.h"
#include "database/sql_dialect.h"
#include "database/to_arrow.h"

namespace recolumn::database {
namespace {

Result<std::optional<ExistingTable>> Find(Connection& connection, const TableName& name) {
  RC_ASSIGN(const auto found, FindPostgresTable(connection, name));
  if (!found) return std::nullopt;
  return ExistingTable{found->name, found->columns};
}

std::string TypeOf(const Type& sent) {
  switch (sent.kind) {
    case TypeKind::kBoolean:
      return "boolean";
    case TypeKind::kInteger:
      return sent.bits == 64 ? "bigint" : sent.bits == 32 ? "integer" : "smallint";
    case TypeKind::kFloating:
      return sent.bits == 64 ? "double precision" : "real";
    case TypeKind::kDecimal:
      return fmt::format("numeric({},{})", sent.precision, sent.scale);
    case TypeKind::kBinary:
      return "bytea";
    case TypeKind::kDate:
      return "date";
    case TypeKind::kTimestamp:
      return "timestamp without time zone";
    case TypeKind::kArray:
      return TypeOf(sent.children.front().type) + "[]";
    default:
      return "text";
  }
}

bool IsJson(const Type& declared) { return declared.IsNested() && !IsFlatArray(declared); }

std::string SentTypeOf(const Type& declared) {
  return TypeOf(SentType(Address::Kind::kPostgres, declared));
}

std::string NewType(const TargetColumn& column) {
  if (!column.native.empty()) return column.native;
  if (column.declared.kind == TypeKind::kVarchar || column.declared.kind == TypeKind::kChar)
    return fmt::format("character varying({})", column.declared.length);
  return IsJson(column.declared) ? "json" : TypeOf(column.declared);
}

bool Takes(const TargetColumn& column, const std::string& type) {
  const std::string sent = SentTypeOf(column.declared);
  if (IsFlatArray(column.declared)) return false;
  // These pairs have one binary form, and the server keeps it.
  return type == sent || (sent == "text" && type == "json") ||
         (type == "timestamp with time zone" && column.declared.kind == TypeKind::kTimestamp) ||
         (type == "numeric" && column.declared.kind == TypeKind::kDecimal);
}

std::string Converted(const std::string& name, const std::string& type) {
  return fmt::format("s.{}::{}", name, type);
}

Result<std::string> Changes(Connection& connection, const std::string& waiting,
                            const TargetColumn& column, const std::string& type) {
  const std::string name = connection.Quoted(column.name);
  const std::string own = IsJson(column.declared) ? "text" : TypeOf(column.declared);
  // jsonb spaces and orders what it prints, and the JSON of a nested value is ours.
  const std::string is_changed =
      type == "jsonb" && IsJson(column.declared)
          ? "false"
          : fmt::format("{0}::{1} IS DISTINCT FROM s.{2}::{1}", Converted(name, type), own, name);
  return fmt::format(
      "SELECT n, v FROM (SELECT row_number() OVER () AS n, s.{}::text AS v, {} AS is_changed FROM "
      "{} s) t WHERE is_changed",
      name, is_changed, waiting);
}
}  // namespace

const SqlDialect& PostgresDialect() {
  static constexpr SqlDialect kDialect = {Find, SentTypeOf, NewType, Takes, Converted, Changes};
  return kDialect;
}

}  // namespace recolumn::database
