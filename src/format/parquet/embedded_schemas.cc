#include "format/parquet/embedded_schemas.h"

#include <algorithm>
#include <array>

#include "format/json_schemas.h"
#include "schema/spark_schema.h"

namespace recolumn::parquet_format {
namespace {

// They describe generated classes or another system's table, which recolumn cannot change.
constexpr std::array<std::string_view, 6> kCannotFollow = {
    "parquet.proto.descriptor", "parquet.proto.class", "thrift.descriptor", "thrift.class",
    "iceberg.schema",           "pig.schema"};

}  // namespace

Updated UpdateValue(const std::string& key, const std::string& value, const SchemaChange& change) {
  if (key == kArrowSchemaKey) return UpdateArrowSchema(value, change);
  if (key == "pandas") return UpdatePandasSchema(value, {change.stored, change.mapping});
  if (key == "geo") return UpdateGeoSchema(value, {change.stored, change.mapping});
  if (key == "parquet.avro.schema" || key == "avro.schema") return UpdateAvroSchema(value, change);
  if (key == kSparkSchemaKey) {
    auto mapped = MapSparkSchema(value, change.stored, change.mapping);
    return mapped ? Updated(*std::move(mapped)) : std::nullopt;
  }
  if (std::ranges::contains(kCannotFollow, key)) return std::nullopt;
  return value;
}

thrift::Value UpdateEmbeddedSchemas(const Footer& source, const FieldMapping& mapping,
                                    const Schema& target) {
  const SchemaChange change{source.schema().type, mapping, target};
  thrift::Value pairs = thrift::List(thrift::Kind::kStruct);
  for (const thrift::Value& pair : source.tree()[file_meta::kKeyValues].items) {
    Updated value = UpdateValue(pair[key_value::kKey].bytes, pair[key_value::kValue].bytes, change);
    if (!value) continue;
    thrift::Value& kept = pairs.items.emplace_back(pair);
    if (kept.Has(key_value::kValue)) kept.Set(key_value::kValue, thrift::Binary(*std::move(value)));
  }
  return pairs;
}

}  // namespace recolumn::parquet_format
