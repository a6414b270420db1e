// What a table's parameters say about it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "schema/table_definition.h"

namespace recolumn {

/// "Iceberg", "Delta Lake" or "Hudi" if the definition says that other metadata decides which files
/// count. Otherwise empty.
std::string ManagedBy(const TableDefinition& table);

/// Whether Hive's transactions decide that, in a full or an insert-only table.
bool IsTransactional(const Parameters& parameters);

/// Gives a table of text the dialect of this SerDe class, or else the format kOther.
void AdoptDialect(TableDefinition& table, std::string_view serde_class);

TableSerdes SerdesOf(const TableDefinition& table);

/// Spark's copy of the schema, partition keys last, whole or joined from its parts. Empty if there
/// is none; kBadInput if a part is missing or it cannot be read.
Result<std::optional<Type>> SparkSchemaCopy(const TableDefinition& table);

/// The same as JSON, unchecked. Empty if there is none.
Result<std::string> SparkSchemaJson(const Parameters& parameters);

/// Replaces the copy, in the form that it had.
void SetSparkSchemaJson(Parameters& parameters, const std::string& json);

/// Spark's list of "Part", "Bucket" or "Sort" columns.
std::vector<std::string> SparkColumnList(const Parameters& parameters, std::string_view list);
void SetSparkColumnList(Parameters& parameters, std::string_view list,
                        const std::vector<std::string>& names);

/// Whether the parameter is a statistic that a change of columns makes wrong.
bool IsColumnStatistic(std::string_view key);

/// Whether these are the columns that Spark declares when it keeps the true ones to itself.
bool AreStandInColumns(const TableDefinition& table);

/// Takes over what Spark keeps in parameters for a data source table: the provider, the format, the
/// path and the buckets, and the columns too where the declared ones are stand-ins.
Status AdoptSparkParameters(TableDefinition& table);

}  // namespace recolumn
