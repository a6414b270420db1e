#include "schema/ddl.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "schema/catalog_limits.h"
#include "schema/ddl_syntax.h"
#include "schema/glue_table.h"
#include "schema/hive_type.h"
#include "schema/partition_path.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

// The words that Hive's or Athena's DDL takes as names only in backticks.
constexpr std::string_view kReserved =
    " all alter and application array as authorization between bigint binary boolean both by cache"
    " case cast char column commit compactionid conf constraint create cross cube current"
    " current_date current_timestamp cursor database date dayofweek decimal delete describe"
    " distinct div double drop else end except exchange exists extended external extract false"
    " fetch float floor following for foreign from full function grant group grouping having if"
    " import in inner insert int integer intersect interval into is join lateral left less like"
    " local macro map minus more none not null numeric of on only or order out outer over"
    " partialscan partition percent preceding precision prepare preserve primary procedure qualify"
    " range reads real reduce references regexp revoke right rlike rollback rollup row rows select"
    " set smallint some start sync table tablesample then time timestamp to transform trigger true"
    " truncate unbounded union unique uniquejoin update user using utc_timestamp values varchar"
    " views when where window with ";

std::string QualifiedName(const TableDefinition& table) {
  return (table.database.empty() ? "" : Backticked(table.database) + ".") + Backticked(table.name);
}

std::string PropertiesDdl(const Parameters& parameters) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : parameters)
    pairs.push_back(SqlLiteral(key) + '=' + SqlLiteral(value));
  return fmt::format("({})", Join(pairs, ", "));
}

std::string ColumnListDdl(std::span<const Field> columns) {
  std::vector<std::string> lines;
  for (const Field& column : columns) lines.push_back(ColumnDdl(column));
  return fmt::format("(\n  {}\n)", Join(lines, ",\n  "));
}

}  // namespace

Result<TableDefinition> ParseTableDdl(std::string_view text) {
  RC_ASSIGN(DdlSyntax syntax, ParseDdlSyntax(text));
  return std::move(syntax.table);
}

Result<TableDefinition> ParseProposedDefinition(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const bool is_json = first != std::string_view::npos && text[first] == '{';
  return is_json ? ParseGlueTable(text) : ParseTableDdl(text);
}

std::string NameDdl(const std::string& name) {
  const bool is_plain = FitsInTypeString(name) && name.front() != '_' && name.front() > '9' &&
                        !kReserved.contains(' ' + LowerCase(name) + ' ');
  return is_plain ? name : Backticked(name);
}

std::string TypeDdl(const Type& type) {
  return SpellType(DeclarableTypeOf(type), TypeText, NameDdl);
}

std::string ColumnDdl(const Field& column) {
  return fmt::format("{} {}{}", Backticked(column.name), TypeDdl(column.type),
                     column.comment.empty() ? "" : " COMMENT " + SqlLiteral(column.comment));
}

std::string AddPartitionsDdl(const TableDefinition& table, std::span<const Partition> partitions) {
  std::string text = fmt::format("ALTER TABLE {} ADD IF NOT EXISTS", QualifiedName(table));
  for (const Partition& partition : partitions) {
    std::vector<std::string> values;
    values.reserve(partition.values.size());
    for (const auto& value : partition.values) {
      values.push_back(fmt::format("{} = {}", Backticked(table.partition_keys[values.size()].name),
                                   SqlLiteral(value.value_or(std::string(kDefaultPartition)))));
    }
    text += fmt::format("\n  PARTITION ({}) LOCATION {}", Join(values, ", "),
                        SqlLiteral(partition.location));
  }
  return text + ';';
}

std::string StorageDdl(const Serde& serde) {
  if (serde.format != FileFormat::kText)
    return serde.format == FileFormat::kOrc ? "STORED AS ORC" : "STORED AS PARQUET";
  const SerdeEntry entry = EntryOf(serde);
  const std::string properties =
      entry.serde_parameters.empty()
          ? ""
          : "\nWITH SERDEPROPERTIES " + PropertiesDdl(entry.serde_parameters);
  return fmt::format("ROW FORMAT SERDE {}{}\nSTORED AS TEXTFILE", SqlLiteral(entry.serde),
                     properties);
}

std::string TableDdl(const TableDefinition& table) {
  std::string text = fmt::format("CREATE EXTERNAL TABLE {} {}\n", QualifiedName(table),
                                 ColumnListDdl(table.columns.children));
  if (!table.partition_keys.empty()) {
    text += fmt::format("PARTITIONED BY {}\n", ColumnListDdl(table.partition_keys));
  }
  text += fmt::format("{}\nLOCATION {}", StorageDdl({table.format, table.dialect}),
                      SqlLiteral(table.location));
  Parameters skips = EntryOf({table.format, table.dialect}).table_parameters;
  skips.erase("classification");
  text += skips.empty() ? ";\n" : "\nTBLPROPERTIES " + PropertiesDdl(skips) + ";\n";
  if (!table.partitions.empty()) text += AddPartitionsDdl(table, table.partitions) + '\n';
  return text;
}

}  // namespace recolumn
