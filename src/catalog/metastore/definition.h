// Between a metastore's records and table definitions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/metastore/service.h"
#include "schema/table_definition.h"
#include "storage/storage.h"

namespace recolumn::metastore {

/// A type that cannot be parsed becomes an opaque one, spelled as it was.
Type TypeOfColumns(std::span<const Column> columns);

Column ColumnOf(const Field& field);

/// Whether two type strings mean the same, whatever their letter case and spaces.
bool IsSameType(const std::string& a, const std::string& b);
/// In names, types and order.
bool AreSameColumns(std::span<const Column> a, std::span<const Column> b);
/// Whether the type has spaces that mean nothing, as in "decimal(10, 2)".
bool HasStraySpaces(const Column& column);

/// Of a table, or of one of its partitions.
Serde SerdeOf(const Record& record, const Record& table);

/// Gives the record the classes of this SerDe, and the parameters of it that it lacks.
void SetSerde(Record& record, const Serde& serde);

/// Whether Spark keeps the table's true columns to itself. `table` has no fence.
bool HasStandInColumns(const Record& table);

/// Of a table with no fence, and without its partitions. The location is not resolved.
Result<TableDefinition> DefinitionOf(const Record& table);

/// A location that a metastore holds, which cannot be a relative one.
Result<std::string> ResolveStored(Storage& storage, std::string_view location);

/// A resolved path as a URI. On S3 it keeps the scheme of `model`, if that is on S3 too.
std::string SpellLocation(const std::string& path, const Traits& traits,
                          std::string_view model = {});

/// The whole table, with its partitions and its fence's message. Locations are resolved.
Result<TableDefinition> ReadDefinition(Storage& storage, Service& service, Record table);

Values ValuesOf(const Partition& partition);

/// An external table with all that the definition says.
Record NewTable(const TableDefinition& definition, const Traits& traits);
Record NewPartition(const Record& table, const Partition& partition, const Traits& traits);

}  // namespace recolumn::metastore
