#include "catalog/metastore/definition.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/locations.h"
#include "catalog/metastore/fence.h"
#include "catalog/projection.h"
#include "schema/hive_type.h"
#include "schema/name_index.h"
#include "schema/partition_path.h"
#include "schema/spark_schema.h"
#include "schema/type_text.h"

namespace recolumn::metastore {
namespace {

Result<std::vector<Field>> FieldsOf(std::span<const Column> columns) {
  std::vector<Field> fields;
  for (const Column& column : columns) {
    RC_ASSIGN(Type type, At("column " + NameText(column.name), ParseType(column.type)));
    fields.push_back({column.name, std::move(type), column.comment});
  }
  return fields;
}

// A metastore keeps names in lower case, and Spark's copy has them as the files do.
void AdoptLetterCase(Type& type, const Type& copy) {
  const NameIndex names(copy.children);
  for (Field& field : type.children) {
    const auto index = names.Find(field.name);
    if (!index) continue;
    field.name = copy.children[*index].name;
    AdoptLetterCase(field.type, copy.children[*index].type);
  }
}

bool ListsPartitions(const TableDefinition& table) {
  const auto source = table.parameters.find("spark.sql.partitionProvider");
  const bool spark_finds_folders =
      !table.provider.empty() && (source == table.parameters.end() || source->second != "catalog");
  return !table.partition_keys.empty() && !spark_finds_folders && !IsProjected(table);
}

class PartitionReader {
 public:
  PartitionReader(Storage& storage, const Record& table)
      : storage_(storage),
        table_(table),
        serde_(SerdeOf(table, table)),
        has_stand_ins_(HasStandInColumns(table)) {}

  Result<Partition> Read(Record& record) {
    TakeFence(record);
    Partition partition;
    for (const std::string& value : record.values) {
      partition.values.push_back(value == kDefaultPartition ? std::nullopt : std::optional(value));
    }
    const std::string name = "partition " + Join(record.values, "/");
    if (record.values.size() != table_.partition_keys.size()) {
      return FailAt(ErrorKind::kBadInput, name, "it does not have one value for each key");
    }
    RC_ASSIGN(partition.location, At(name, ResolveStored(storage_, record.location)));
    if (has_stand_ins_) return partition;
    if (const Serde own = SerdeOf(record, table_); record.NamesFormat() && own != serde_) {
      partition.format = own.format;
      partition.dialect = own.dialect;
    }
    if (!record.columns.empty() && !AreSameColumns(record.columns, table_.columns)) {
      std::string key;
      for (const Column& column : record.columns) key += column.name + '\0' + column.type + '\0';
      auto& shared = shapes_[key];
      if (!shared) shared = std::make_shared<const Type>(TypeOfColumns(record.columns));
      partition.columns = shared;
    }
    return partition;
  }

 private:
  Storage& storage_;
  const Record& table_;
  Serde serde_;
  bool has_stand_ins_;
  std::map<std::string, std::shared_ptr<const Type>> shapes_;
};

FileFormat FormatOf(const Record& record) {
  return FormatNamed(record.input_format.empty() ? record.serde : record.input_format);
}

// What Spark would have stored for a table that a definition declares with USING.
void SetSparkParameters(Record& table, const TableDefinition& definition) {
  Parameters& parameters = table.parameters;
  Type schema = definition.columns;
  schema.children.append_range(definition.partition_keys);
  parameters["spark.sql.sources.provider"] = definition.provider;
  SetSparkSchemaJson(parameters, SparkSchemaText(schema));
  Names keys;
  Names sorted;
  for (const Field& key : definition.partition_keys) keys.push_back(key.name);
  for (const SortColumn& column : definition.sort_columns) sorted.push_back(column.name);
  SetSparkColumnList(parameters, "Part", keys);
  if (!keys.empty()) parameters["spark.sql.partitionProvider"] = "catalog";
  table.serde_parameters["path"] = table.location;
  if (definition.bucket_columns.empty()) return;
  // Spark's buckets are not Hive's, and other engines must not take them for those.
  parameters["spark.sql.sources.schema.numBuckets"] = std::to_string(definition.bucket_count);
  SetSparkColumnList(parameters, "Bucket", definition.bucket_columns);
  SetSparkColumnList(parameters, "Sort", sorted);
}

}  // namespace

Type TypeOfColumns(std::span<const Column> columns) {
  std::vector<Field> fields;
  for (const Column& column : columns) {
    const Type unknown{.kind = TypeKind::kOpaque, .annotation = column.type};
    fields.push_back({column.name, ParseType(column.type).value_or(unknown), column.comment});
  }
  return Type::Struct(std::move(fields));
}

Column ColumnOf(const Field& field) {
  return {LowerCase(field.name), TypeText(DeclarableTypeOf(field.type)), field.comment};
}

bool IsSameType(const std::string& a, const std::string& b) {
  if (a == b) return true;
  const auto usual = [](const std::string& text) {
    return LowerCase(ParseType(text).transform(TypeText).value_or(text));
  };
  return usual(a) == usual(b);
}

bool AreSameColumns(std::span<const Column> a, std::span<const Column> b) {
  return std::ranges::equal(a, b, [](const Column& x, const Column& y) {
    return (x.name == y.name || EqualsIgnoringCase(x.name, y.name)) && IsSameType(x.type, y.type);
  });
}

bool HasStraySpaces(const Column& column) {
  constexpr std::string_view kSpaces = " \t\r\n";
  if (column.type.find_first_of(kSpaces) == std::string::npos) return false;
  const auto type = ParseType(column.type);
  return type && TypeText(*type).find_first_of(kSpaces) == std::string::npos;
}

Serde SerdeOf(const Record& record, const Record& table) {
  if (FormatOf(record) != FileFormat::kText) return {FormatOf(record)};
  const auto dialect = ParseDialect(record.serde, record.serde_parameters, table.parameters);
  return dialect ? Serde{FileFormat::kText, *dialect} : Serde{FileFormat::kOther};
}

void SetSerde(Record& record, const Serde& serde) {
  SerdeEntry entry = EntryOf(serde);
  record.input_format = std::move(entry.input_format);
  record.output_format = std::move(entry.output_format);
  record.serde = std::move(entry.serde);
  record.serde_parameters.merge(entry.serde_parameters);
}

bool HasStandInColumns(const Record& table) {
  return table.columns.size() == 1 && AreStandInColumns({.columns = TypeOfColumns(table.columns),
                                                         .parameters = table.parameters});
}

Result<TableDefinition> DefinitionOf(const Record& table) {
  if (table.IsView()) return Fail(ErrorKind::kUsage, "this is a view, which has no files");
  TableDefinition definition{.name = table.name,
                             .location = table.location,
                             .format = FormatOf(table),
                             .bucket_columns = table.bucket_columns,
                             .sort_columns = table.sort_columns,
                             .bucket_count = std::max(table.bucket_count, 0),
                             .reader_class = table.input_format,
                             .parameters = table.parameters,
                             .serde_parameters = table.serde_parameters};
  RC_ASSIGN(definition.columns.children, FieldsOf(table.columns));
  RC_ASSIGN(definition.partition_keys, FieldsOf(table.partition_keys));
  AdoptDialect(definition, table.serde);
  RC_TRY(AdoptSparkParameters(definition));
  if (const auto copy = SparkSchemaCopy(definition); copy && *copy) {
    AdoptLetterCase(definition.columns, **copy);
  }
  definition.lists_partitions = ListsPartitions(definition);
  return definition;
}

Result<std::string> ResolveStored(Storage& storage, std::string_view location) {
  if (location.empty()) return Fail(ErrorKind::kBadInput, "it has no location");
  if (!location.starts_with('/') && !location.contains(":/")) {
    return Fail(ErrorKind::kBadInput, fmt::format("its location, {}, is no URI", location));
  }
  return ResolveLocation(storage, location);
}

std::string SpellLocation(const std::string& path, const Traits& traits, std::string_view model) {
  const std::string_view scheme = SchemeOf(path);
  if (scheme.empty()) return "file://" + path;
  if (scheme != "s3") return path;
  const std::string_view own = SchemeOf(model);
  return std::string(own.starts_with("s3") ? own : traits.s3_scheme) + path.substr(scheme.size());
}

Result<TableDefinition> ReadDefinition(Storage& storage, Service& service, Record table) {
  std::string fence = TakeFence(table);
  RC_ASSIGN(TableDefinition definition, DefinitionOf(table));
  definition.database = service.database();
  definition.fence = std::move(fence);
  RC_ASSIGN(definition.location, ResolveStored(storage, definition.location));
  if (table.partition_keys.empty()) return definition;

  PartitionReader reader(storage, table);
  const auto add = [&](std::vector<Record>& page) -> Status {
    for (Record& record : page) {
      RC_ASSIGN(definition.partitions.emplace_back(), reader.Read(record));
    }
    return {};
  };
  RC_TRY(service.ListPartitions(table, Service::Detail::kWhole, add));
  std::ranges::sort(definition.partitions, {}, &Partition::values);
  RC_TRY(FindOtherLocations(storage, definition));
  return definition;
}

Values ValuesOf(const Partition& partition) {
  Values values;
  for (const auto& value : partition.values) {
    values.push_back(value.value_or(std::string(kDefaultPartition)));
  }
  return values;
}

Record NewTable(const TableDefinition& definition, const Traits& traits) {
  Record table;
  table.name = definition.name;
  table.table_type = "EXTERNAL_TABLE";
  table.location = SpellLocation(definition.location, traits);
  for (const Field& key : definition.partition_keys) table.partition_keys.push_back(ColumnOf(key));
  for (const Field& field : definition.columns.children) table.columns.push_back(ColumnOf(field));
  const Serde serde{definition.format, definition.dialect};
  table.serde_parameters = definition.serde_parameters;
  SetSerde(table, serde);
  table.parameters = definition.parameters;
  table.parameters["EXTERNAL"] = "TRUE";
  table.parameters.merge(EntryOf(serde).table_parameters);
  table.bucket_count = -1;
  if (!definition.provider.empty()) {
    SetSparkParameters(table, definition);
  } else if (!definition.bucket_columns.empty()) {
    table.bucket_count = definition.bucket_count;
    for (const auto& name : definition.bucket_columns) {
      table.bucket_columns.push_back(LowerCase(name));
    }
    for (const auto& [name, ascending] : definition.sort_columns) {
      table.sort_columns.push_back({LowerCase(name), ascending});
    }
  }
  return table;
}

Record NewPartition(const Record& table, const Partition& partition, const Traits& traits) {
  Record record;
  static_cast<Fields&>(record) = table.fields();
  record.name = record.table_type = "";
  record.partition_keys.clear();
  record.parameters.clear();
  record.values = ValuesOf(partition);
  record.location = SpellLocation(partition.location, traits, table.location);
  if (partition.format && *partition.format != FileFormat::kOther) {
    record.serde_parameters.clear();
    SetSerde(record, {*partition.format, partition.dialect});
  }
  return record;
}

}  // namespace recolumn::metastore
