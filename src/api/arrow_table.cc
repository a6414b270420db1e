#include "api/arrow_table.h"

#include <arrow/c/bridge.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.h"
#include "database/from_arrow.h"
#include "schema/catalog_limits.h"
#include "schema/glue_table.h"
#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/type_text.h"
#include "table/infer.h"
#include "table/undeclarable.h"

namespace recolumn {
namespace {

using Id = arrow::Type;

std::unexpected<Error> Unmapped(const FieldPath& path, const std::string& what, std::string next) {
  return FailAt(ErrorKind::kRefused, "column " + PathText(path),
                fmt::format("column {} {}", PathText(path), what), std::move(next));
}

Result<Type> StoredTypeOf(const arrow::DataType& type, const FieldPath& path);

Result<Type> ChildOf(const arrow::Field& field, FieldPath path, const std::string& name) {
  path.push_back(name);
  return StoredTypeOf(*field.type(), path);
}

Result<Type> StructOf(const arrow::FieldVector& fields, const FieldPath& path) {
  Type type = Type::Struct({});
  std::set<std::string> names;
  for (const auto& field : fields) {
    if (!names.insert(LowerCase(field->name())).second) {
      FieldPath twice = path;
      twice.push_back(field->name());
      return Unmapped(twice, "stands twice, since engines ignore letter case",
                      "rename one of them");
    }
    RC_ASSIGN(Type child, ChildOf(*field, path, field->name()));
    type.children.push_back({field->name(), std::move(child)});
  }
  return type;
}

// Dictionaries, runs, views and the widths of offsets are no part of what a file holds.
Result<Type> StoredTypeOf(const arrow::DataType& type, const FieldPath& path) {
  const Id::type id = type.id();
  if (id == Id::DICTIONARY)
    return StoredTypeOf(*static_cast<const arrow::DictionaryType&>(type).value_type(), path);
  if (id == Id::RUN_END_ENCODED) return StoredTypeOf(*type.field(1)->type(), path);
  if (id == Id::DATE64) return Type::Of(TypeKind::kDate);
  if (id == Id::STRUCT) return StructOf(type.fields(), path);
  if (id == Id::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(type);
    RC_ASSIGN(Type key, ChildOf(*map.key_field(), path, "key"));
    RC_ASSIGN(Type value, ChildOf(*map.item_field(), path, "value"));
    return Type::Map(std::move(key), std::move(value));
  }
  if (arrow::is_list_like(id) || arrow::is_list_view(id))
    return ChildOf(*type.field(0), path, "element").transform(Type::Array);
  std::optional<Type> leaf;
  if (id == Id::EXTENSION) {
    const auto& extension = static_cast<const arrow::ExtensionType&>(type);
    // Parquet marks these, and engines do not read them as their bytes.
    if (extension.extension_name() != "arrow.uuid")
      return StoredTypeOf(*extension.storage_type(), path);
  } else if (arrow::is_decimal(id)) {
    const auto& decimal = static_cast<const arrow::DecimalType&>(type);
    leaf = Type::Decimal(decimal.precision(), decimal.scale());
  } else if (auto plain = database::TypeOfArrow(type)) {
    leaf = *std::move(plain);
  }
  if (leaf && HiveTypeOf(*leaf)) return *leaf;
  return Unmapped(path, fmt::format("is {}, for which Hive has no type", type.ToString()),
                  "cast it to a string or a number before you write the files");
}

Status SetKeys(const ArrowTableRequest& request, TableDefinition& table) {
  for (const auto& [name, type_text] : request.partition_keys) {
    Field key{LowerCase(name)};
    std::vector<Field>& columns = table.columns.children;
    if (std::ranges::contains(table.partition_keys, key.name, &Field::name))
      return Fail(ErrorKind::kUsage, fmt::format("the partition key {} is named twice", name));
    if (const auto place = FindChild(table.columns, name)) {
      key.type = columns[*place].type;
      columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(*place));
    } else if (type_text.empty()) {
      return Fail(ErrorKind::kUsage, fmt::format("the schema has no column {}", name),
                  "give the partition keys with their types");
    }
    if (!type_text.empty()) {
      RC_ASSIGN(key.type, At("partition key " + name, ParseType(type_text)));
    }
    if (key.type.IsNested())
      return Unmapped({name}, "is nested, which a partition key cannot be", "choose another key");
    table.partition_keys.push_back(std::move(key));
  }
  return {};
}

}  // namespace

Result<std::string> GlueTableOfArrow(ArrowSchema* schema, const ArrowTableRequest& request) {
  const auto imported = arrow::ImportSchema(schema);
  if (!imported.ok())
    return Fail(ErrorKind::kUsage, "this is no schema of a table: " + imported.status().message());
  const std::string format = LowerCase(request.format);
  if (format != "parquet" && format != "orc")
    return Fail(ErrorKind::kUsage, "the format is parquet or orc",
                "for text, `crawl` finds the dialect");
  TableDefinition table{
      .name = LowerCase(request.name), .location = request.location, .format = FormatNamed(format)};
  if (TableNameFor(table.name) != table.name)
    return Fail(ErrorKind::kUsage, fmt::format("engines take no table named \"{}\"", request.name),
                "use letters, digits and underscores, as in " + TableNameFor(table.name));
  RC_ASSIGN(const Type stored, StructOf((*imported)->fields(), {}));
  table.columns = DeclarableTypeOf(MergeSchemas(std::array{MergeInput{&stored}}).schema);
  RC_TRY(SetKeys(request, table));
  if (table.columns.children.empty())
    return Fail(ErrorKind::kRefused, "the table would have no column that is not a partition key");
  if (const std::vector<Finding> odd = FindUndeclarable(table); !odd.empty())
    return FailAt(ErrorKind::kRefused, "column " + odd.front().column, odd.front().message,
                  odd.front().advice);
  for (const Field& column : table.columns.children)
    RC_TRY(At("column " + column.name, CheckDeclarable(column)));
  return GlueTableInput(table);
}

}  // namespace recolumn
