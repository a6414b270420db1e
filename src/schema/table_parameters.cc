#include "schema/table_parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "schema/spark_schema.h"

namespace recolumn {
namespace {

constexpr const char* kSchema = "spark.sql.sources.schema";
constexpr const char* kPartCount = "spark.sql.sources.schema.numParts";
constexpr const char* kProvider = "spark.sql.sources.provider";
constexpr size_t kPartLength = 4000;

std::string ValueOf(const Parameters& parameters, std::string_view key) {
  const auto found = std::ranges::find_if(
      parameters, [&](const auto& entry) { return EqualsIgnoringCase(entry.first, key); });
  return found == parameters.end() ? "" : found->second;
}

int NumberOf(const Parameters& parameters, std::string_view key) {
  const std::string text = ValueOf(parameters, key);
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// The values of `prefix`.0, `prefix`.1 and so on, up to the first gap.
std::vector<std::string> NumberedValues(const Parameters& parameters, const std::string& prefix) {
  std::vector<std::string> values;
  while (true) {
    const auto found = parameters.find(fmt::format("{}.{}", prefix, values.size()));
    if (found == parameters.end()) return values;
    values.push_back(found->second);
  }
}

void SetNumberedValues(Parameters& parameters, const std::string& prefix,
                       const std::string& count_key, const std::vector<std::string>& values) {
  std::erase_if(parameters, [&](const auto& entry) {
    return entry.first == count_key || entry.first.starts_with(prefix + '.');
  });
  if (!values.empty()) parameters[count_key] = std::to_string(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    parameters[fmt::format("{}.{}", prefix, i)] = values[i];
}

std::string ListPrefix(std::string_view list) {
  return fmt::format("{}.{}Col", kSchema, LowerCase(list));
}

Status AdoptSparkColumns(TableDefinition& table) {
  RC_ASSIGN(table.columns, SparkSchemaJson(table.parameters).and_then(ParseSparkSchema));
  table.partition_keys.clear();
  auto& columns = table.columns.children;
  for (const std::string& key : SparkColumnList(table.parameters, "Part")) {
    const auto index = FindChild(table.columns, key);
    if (!index) return Fail(ErrorKind::kBadInput, "Spark's schema lacks its partition key " + key);
    table.partition_keys.push_back(std::move(columns[*index]));
    columns.erase(columns.begin() + *index);
  }
  return {};
}

}  // namespace

std::string ManagedBy(const TableDefinition& table) {
  const std::string marks = LowerCase(fmt::format("{} {} {} {}", table.provider, table.reader_class,
                                                  ValueOf(table.parameters, "table_type"),
                                                  ValueOf(table.parameters, "storage_handler")));
  if (marks.contains("iceberg")) return "Iceberg";
  if (marks.contains("delta")) return "Delta Lake";
  if (marks.contains("hudi") || marks.contains("hoodie")) return "Hudi";
  return "";
}

bool IsTransactional(const Parameters& parameters) {
  return EqualsIgnoringCase(ValueOf(parameters, "transactional"), "true");
}

void AdoptDialect(TableDefinition& table, std::string_view serde_class) {
  if (table.format != FileFormat::kText) return;
  const Result<TextDialect> dialect =
      ParseDialect(serde_class, table.serde_parameters, table.parameters);
  table.dialect = dialect.value_or(TextDialect());
  if (dialect) return;
  table.format = FileFormat::kOther;
  table.unsupported = dialect.error().what;
}

TableSerdes SerdesOf(const TableDefinition& table) {
  TableSerdes serdes{{table.format, table.dialect}};
  for (const Partition& partition : table.partitions) {
    if (partition.format)
      serdes.by_folder[partition.location] = {*partition.format, partition.dialect};
  }
  return serdes;
}

Result<std::string> SparkSchemaJson(const Parameters& parameters) {
  if (parameters.contains(kSchema)) return parameters.at(kSchema);
  auto parts = NumberedValues(parameters, fmt::format("{}.part", kSchema));
  const int count = NumberOf(parameters, kPartCount);
  if (std::ssize(parts) < count) {
    return Fail(ErrorKind::kBadInput, fmt::format("Spark's schema lacks the parameter {}.part.{}",
                                                  kSchema, parts.size()));
  }
  if (count > 0) parts.resize(count);
  return Join(parts, "");
}

Result<std::optional<Type>> SparkSchemaCopy(const TableDefinition& table) {
  RC_ASSIGN(const std::string json, SparkSchemaJson(table.parameters));
  if (json.empty()) return std::nullopt;
  return ParseSparkSchema(json);
}

void SetSparkSchemaJson(Parameters& parameters, const std::string& json) {
  std::vector<std::string> parts(1);
  size_t characters = 0;
  for (const char byte : json) {
    if ((byte & 0xC0) != 0x80 && characters++ == kPartLength) {
      parts.emplace_back();
      characters = 1;
    }
    parts.back() += byte;
  }
  // A metastore may cut a longer value, so Spark splits it too.
  const bool whole = parameters.erase(kSchema) > 0 && parts.size() == 1;
  if (whole) {
    parameters[kSchema] = json;
    parts.clear();
  }
  SetNumberedValues(parameters, fmt::format("{}.part", kSchema), kPartCount, parts);
}

std::vector<std::string> SparkColumnList(const Parameters& parameters, std::string_view list) {
  return NumberedValues(parameters, ListPrefix(list));
}

void SetSparkColumnList(Parameters& parameters, std::string_view list,
                        const std::vector<std::string>& names) {
  SetNumberedValues(parameters, ListPrefix(list), fmt::format("{}.num{}Cols", kSchema, list),
                    names);
}

bool IsColumnStatistic(std::string_view key) {
  return key == "COLUMN_STATS_ACCURATE" || key == "totalSize" || key == "rawDataSize" ||
         key.starts_with("spark.sql.statistics.");
}

bool AreStandInColumns(const TableDefinition& table) {
  const auto& columns = table.columns.children;
  if (columns.size() != 1 || columns[0].name != "col" || !table.parameters.contains(kProvider) ||
      columns[0].type != Type::Array(Type::Of(TypeKind::kString))) {
    return false;
  }
  const auto json = SparkSchemaJson(table.parameters);
  return !json || !json->empty();
}

Status AdoptSparkParameters(TableDefinition& table) {
  if (table.provider.empty()) table.provider = ValueOf(table.parameters, kProvider);
  if (EqualsIgnoringCase(table.provider, "hive")) {
    const std::string format = ValueOf(table.serde_parameters, "fileFormat");
    if (!format.empty()) table.format = FormatNamed(format);
    table.provider.clear();
  }
  if (table.provider.empty()) return {};

  table.format = FormatNamed(table.provider);
  table.dialect = {};
  const std::string path = ValueOf(table.serde_parameters, "path");
  if (!path.empty()) table.location = path;
  if (table.bucket_columns.empty()) {
    table.bucket_count = NumberOf(table.parameters, fmt::format("{}.numBuckets", kSchema));
    table.bucket_columns = SparkColumnList(table.parameters, "Bucket");
    for (const std::string& name : SparkColumnList(table.parameters, "Sort")) {
      table.sort_columns.push_back({name});
    }
  }
  return AreStandInColumns(table) ? AdoptSparkColumns(table) : Status();
}

}  // namespace recolumn
