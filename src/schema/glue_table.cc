#include "schema/glue_table.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/json.h"
#include "schema/hive_type.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

// A member that is missing or null has the default value.
template <typename T>
T Member(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? T() : found->get<T>();
}

Result<std::vector<Field>> FieldsOf(const Json& columns) {
  std::vector<Field> fields;
  for (const Json& column : columns) {
    const auto name = column.at("Name").get<std::string>();
    RC_ASSIGN(Type type, At("column " + name, ParseType(Member<std::string>(column, "Type"))));
    fields.push_back({name, std::move(type), Member<std::string>(column, "Comment")});
  }
  return fields;
}

// Throws nlohmann's exceptions where the JSON has another shape.
Result<TableDefinition> DefinitionOf(const Json& table) {
  const Json& storage = table.at("StorageDescriptor");
  const auto serde = Member<Json>(storage, "SerdeInfo");
  TableDefinition definition{
      .database = Member<std::string>(table, "DatabaseName"),
      .name = Member<std::string>(table, "Name"),
      .location = Member<std::string>(storage, "Location"),
      .bucket_columns = Member<std::vector<std::string>>(storage, "BucketColumns"),
      .bucket_count = std::max(Member<int>(storage, "NumberOfBuckets"), 0),
      .reader_class = Member<std::string>(storage, "InputFormat"),
      .parameters = Member<Parameters>(table, "Parameters"),
      .serde_parameters = Member<Parameters>(serde, "Parameters")};
  RC_ASSIGN(definition.columns.children, FieldsOf(storage.at("Columns")));
  RC_ASSIGN(definition.partition_keys, FieldsOf(Member<Json>(table, "PartitionKeys")));
  for (const Json& sort : Member<Json>(storage, "SortColumns")) {
    definition.sort_columns.push_back(
        {Member<std::string>(sort, "Column"), Member<int>(sort, "SortOrder") == 1});
  }
  const std::string format = definition.reader_class.empty()
                                 ? Member<std::string>(serde, "SerializationLibrary")
                                 : definition.reader_class;
  if (!format.empty()) definition.format = FormatNamed(format);
  AdoptDialect(definition, Member<std::string>(serde, "SerializationLibrary"));
  RC_TRY(AdoptSparkParameters(definition));
  return definition;
}

Json ColumnsJson(const std::vector<Field>& fields) {
  Json columns = Json::array();
  for (const Field& field : fields) {
    columns.push_back({{"Name", field.name}, {"Type", TypeText(DeclarableTypeOf(field.type))}});
    if (!field.comment.empty()) columns.back()["Comment"] = field.comment;
  }
  return columns;
}

}  // namespace

Result<TableDefinition> ParseGlueTable(std::string_view json) {
  Result<TableDefinition> definition;
  const Status read = ReadJson(json, [&](const Json& parsed) {
    const char* wrapper = parsed.contains("Table") ? "Table" : "TableInput";
    definition = DefinitionOf(parsed.contains(wrapper) ? parsed.at(wrapper) : parsed);
    return Status();
  });
  if (read) return definition;
  return Fail(ErrorKind::kBadInput, "this is no Glue Table or TableInput: " + read.error().what);
}

std::string GlueTableInput(const TableDefinition& table) {
  SerdeEntry entry = EntryOf({table.format, table.dialect});
  entry.table_parameters["EXTERNAL"] = "TRUE";
  const Json storage = {
      {"Columns", ColumnsJson(table.columns.children)},
      {"Location", table.location},
      {"InputFormat", entry.input_format},
      {"OutputFormat", entry.output_format},
      {"SerdeInfo",
       {{"SerializationLibrary", entry.serde}, {"Parameters", entry.serde_parameters}}}};
  const Json input = {{"Name", table.name},
                      {"TableType", "EXTERNAL_TABLE"},
                      {"Parameters", entry.table_parameters},
                      {"PartitionKeys", ColumnsJson(table.partition_keys)},
                      {"StorageDescriptor", storage}};
  return input.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace recolumn
