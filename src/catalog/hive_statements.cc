#include "catalog/hive_statements.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "catalog/hive/type_check.h"
#include "catalog/metastore/definition.h"
#include "schema/ddl.h"
#include "schema/partition_path.h"
#include "schema/sql_lexer.h"

namespace recolumn {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* kHeading = "-- If a metastore holds this table too, run in Hive:\n";

std::string NameOf(const TableDefinition& table) {
  return (table.database.empty() ? "" : Backticked(table.database) + ".") + Backticked(table.name);
}

std::string Uri(const std::string& path) {
  return metastore::SpellLocation(path, {.s3_scheme = "s3a"});
}

std::string ColumnList(std::span<const Field> columns) {
  Texts texts;
  for (const Field& column : columns) texts.push_back(ColumnDdl(column));
  return Join(texts, ", ");
}

bool TripsTypeCheck(const Type& before, const Type& after) {
  const auto columns_of = [](const Type& schema) {
    return std::ranges::to<std::vector>(schema.children |
                                        std::views::transform(metastore::ColumnOf));
  };
  return hive::ChangesTypeByPosition(columns_of(before), columns_of(after));
}

void AddColumns(const TableDefinition& before, const TableDefinition& after, Texts& clauses) {
  const std::span<const Field> old = before.columns.children, now = after.columns.children;
  if (before.columns == after.columns) return;
  const bool appends = old.size() < now.size() && std::ranges::equal(old, now.first(old.size()));
  clauses.push_back(fmt::format("{} COLUMNS ({}){}", appends ? "ADD" : "REPLACE",
                                ColumnList(now.subspan(appends ? old.size() : 0)),
                                after.partition_keys.empty() ? "" : " CASCADE"));
}

std::string BucketClause(const TableDefinition& table) {
  // Spark keeps its own buckets in parameters.
  if (table.bucket_columns.empty() || !table.provider.empty()) return {};
  Texts buckets, sorted;
  for (const std::string& name : table.bucket_columns) buckets.push_back(Backticked(name));
  for (const auto& [name, ascending] : table.sort_columns) {
    sorted.push_back(Backticked(name) + (ascending ? " ASC" : " DESC"));
  }
  return fmt::format("CLUSTERED BY ({}){} INTO {} BUCKETS", Join(buckets, ", "),
                     sorted.empty() ? "" : fmt::format(" SORTED BY ({})", Join(sorted, ", ")),
                     table.bucket_count);
}

void AddParameters(const Parameters& before, const Parameters& after, Texts& clauses) {
  Texts gone, changed;
  for (const auto& [key, value] : before) {
    if (!after.contains(key)) gone.push_back(SqlLiteral(key));
  }
  for (const auto& [key, value] : after) {
    if (before.contains(key) && before.at(key) == value) continue;
    changed.push_back(SqlLiteral(key) + '=' + SqlLiteral(value));
  }
  if (!gone.empty()) clauses.push_back("UNSET TBLPROPERTIES IF EXISTS (" + Join(gone, ", ") + ')');
  if (!changed.empty()) clauses.push_back("SET TBLPROPERTIES (" + Join(changed, ", ") + ')');
}

void AddMove(const TableDefinition& after, Texts& clauses) {
  clauses.push_back("SET LOCATION " + SqlLiteral(Uri(after.location)));
  if (!after.provider.empty()) {
    clauses.push_back(
        fmt::format("SET SERDEPROPERTIES ('path'={})", SqlLiteral(Uri(after.location))));
  }
  for (const Partition& partition : after.partitions) {
    Texts values;
    for (const auto& [key, value] : std::views::zip(after.partition_keys, partition.values)) {
      values.push_back(fmt::format("{} = {}", Backticked(key.name),
                                   SqlLiteral(value.value_or(std::string(kDefaultPartition)))));
    }
    clauses.push_back(fmt::format("PARTITION ({}) SET LOCATION {}", Join(values, ", "),
                                  SqlLiteral(Uri(partition.location))));
  }
}

}  // namespace

std::string ChangeStatements(const TableDefinition& before, const TableDefinition& after) {
  Texts clauses;
  AddColumns(before, after, clauses);
  // Hive lets no bucket or sort column be missing, even for a moment.
  if (const std::string buckets = BucketClause(after); buckets != BucketClause(before)) {
    clauses.insert(clauses.begin(), "NOT CLUSTERED");
    clauses.push_back(buckets);
  }
  const bool reformats = before.format != after.format;
  if (reformats)
    clauses.push_back(after.format == FileFormat::kOrc ? "SET FILEFORMAT ORC"
                                                       : "SET FILEFORMAT PARQUET");
  AddParameters(before.parameters, after.parameters, clauses);
  if (before.location != after.location) AddMove(after, clauses);
  if (clauses.empty()) return {};

  std::string text = kHeading;
  if (TripsTypeCheck(before.columns, after.columns)) {
    text +=
        fmt::format("-- Hive 2.3 takes this setting only on the server.\nSET metaconf:{}=false;\n",
                    hive::kTypeCheckSetting);
  }
  for (const std::string& clause : clauses) {
    text += fmt::format("ALTER TABLE {} {};\n", NameOf(after), clause);
  }
  if (reformats && !after.partition_keys.empty())
    text += "-- Each partition keeps its own format, so SET FILEFORMAT on each as well.\n";
  const bool has_own_copy = !SparkSchemaJson(after.parameters).value_or("").empty();
  if (!after.provider.empty() && !has_own_copy && before.columns != after.columns) {
    text += "-- Spark goes by its own copy of the schema, so declare the table anew in Spark.\n";
  }
  return text;
}

std::string CreationStatements(const TableDefinition& table) {
  TableDefinition shown = table;
  shown.location = Uri(shown.location);
  for (Partition& partition : shown.partitions) partition.location = Uri(partition.location);
  std::string text = "-- To register the copy in a metastore too, run in Hive:\n" + TableDdl(shown);
  if (!table.partition_keys.empty()) text += fmt::format("MSCK REPAIR TABLE {};\n", NameOf(table));
  return text;
}

}  // namespace recolumn
