// ARROW:schema, which mirrors the Parquet schema field for field.
#include <absl/strings/escaping.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include "format/parquet/embedded_schemas.h"

namespace recolumn::parquet_format {
namespace {

using FieldPtr = std::shared_ptr<arrow::Field>;
using TypePtr = std::shared_ptr<arrow::DataType>;

TypePtr TimestampType(const Type& type, const arrow::DataType* old) {
  std::string zone = type.is_instant && type.physical != Physical::kInt96 ? "UTC" : "";
  const auto* old_timestamp = dynamic_cast<const arrow::TimestampType*>(old);
  if (type.is_instant && old_timestamp != nullptr && !old_timestamp->timezone().empty()) {
    zone = old_timestamp->timezone();
  }
  return arrow::timestamp(static_cast<arrow::TimeUnit::type>(type.precision / 3), zone);
}

TypePtr LeafType(const Type& type, const arrow::DataType* old) {
  switch (type.kind) {
    case TypeKind::kVoid:
      return arrow::null();
    case TypeKind::kBoolean:
      return arrow::boolean();
    case TypeKind::kInteger:
      if (type.bits <= 16) return type.bits == 8 ? arrow::int8() : arrow::int16();
      return type.bits == 32 ? arrow::int32() : arrow::int64();
    case TypeKind::kFloating:
      return type.bits == 32 ? arrow::float32() : arrow::float64();
    case TypeKind::kDecimal:
      return arrow::decimal128(type.precision, type.scale);
    case TypeKind::kDate:
      return arrow::date32();
    case TypeKind::kTimestamp:
      return TimestampType(type, old);
    default:
      return type.IsText() ? arrow::utf8() : arrow::binary();
  }
}

FieldPtr AddedField(const FieldMapping& added) {
  arrow::FieldVector children;
  for (const FieldMapping& child : added.children) children.push_back(AddedField(child));
  switch (added.type.kind) {
    case TypeKind::kStruct:
      return arrow::field(added.name, arrow::struct_(children));
    case TypeKind::kArray:
      return arrow::field(added.name, arrow::list(children[0]));
    case TypeKind::kMap:
      return arrow::field(added.name, arrow::map(children[0]->type(), children[1]));
    default:
      return arrow::field(added.name, LeafType(added.type, nullptr));
  }
}

// A changed field is no longer of its extension type.
FieldPtr Retyped(const arrow::Field& field, TypePtr type) {
  const auto metadata = field.metadata() ? field.metadata()->Copy() : nullptr;
  if (metadata) {
    std::ignore = metadata->Delete("ARROW:extension:name");
    std::ignore = metadata->Delete("ARROW:extension:metadata");
  }
  return arrow::field(field.name(), std::move(type), field.nullable(), metadata);
}

TypePtr Rebuilt(const arrow::DataType& type, const arrow::FieldVector& children) {
  switch (type.id()) {
    case arrow::Type::STRUCT:
      return arrow::struct_(children);
    case arrow::Type::LIST:
      return arrow::list(children[0]);
    case arrow::Type::LARGE_LIST:
      return arrow::large_list(children[0]);
    case arrow::Type::LIST_VIEW:
      return arrow::list_view(children[0]);
    case arrow::Type::LARGE_LIST_VIEW:
      return arrow::large_list_view(children[0]);
    case arrow::Type::FIXED_SIZE_LIST:
      return arrow::fixed_size_list(children[0],
                                    static_cast<const arrow::FixedSizeListType&>(type).list_size());
    case arrow::Type::MAP:
      return std::make_shared<arrow::MapType>(children[0], children[1]);
    default:
      return nullptr;
  }
}

// Null or empty answers mean that the copy does not mirror the schema after all.
class FieldMapper {
 public:
  explicit FieldMapper(const Schema& target) : target_(target) {}

  std::optional<arrow::FieldVector> MapAll(const arrow::FieldVector& fields, const Type& stored,
                                           const FieldMapping& mapping, const SchemaField& target) {
    if (fields.size() != stored.children.size()) return std::nullopt;
    arrow::FieldVector mapped;
    for (const FieldMapping& child : mapping.children) {
      if (child.source == FieldMapping::kAdded) {
        mapped.push_back(AddedField(child));
        continue;
      }
      const FieldPtr field = Map(fields[child.source], stored.children[child.source].type, child,
                                 target.children[mapped.size()]);
      if (!field) return std::nullopt;
      mapped.push_back(stored.kind == TypeKind::kStruct ? field->WithName(child.name) : field);
    }
    return mapped;
  }

 private:
  FieldPtr Map(const FieldPtr& field, const Type& stored, const FieldMapping& mapping,
               const SchemaField& target) {
    if (!Alters(mapping, stored)) return field;
    TypePtr type = field->type();
    if (const auto* extension = dynamic_cast<const arrow::ExtensionType*>(type.get())) {
      type = extension->storage_type();
    }
    if (!stored.IsNested()) {
      const LeafColumn& leaf = target_.leaves[target.first_leaf];
      const FieldPtr typed =
          leaf.type == stored ? field : Retyped(*field, LeafType(leaf.type, type.get()));
      return typed->WithNullable(leaf.repetition == repetition::kOptional);
    }
    const bool is_map = type->id() == arrow::Type::MAP;
    const auto children =
        MapAll(is_map ? type->field(0)->type()->fields() : type->fields(), stored, mapping, target);
    if (!children || (stored.kind == TypeKind::kStruct) != (type->id() == arrow::Type::STRUCT)) {
      return nullptr;
    }
    type = Rebuilt(*type, *children);
    return type ? Retyped(*field, type) : nullptr;
  }

  const Schema& target_;
};

}  // namespace

std::shared_ptr<arrow::Schema> ReadArrowSchema(const std::string& base64) {
  std::string bytes;
  if (!absl::Base64Unescape(base64, &bytes)) return nullptr;
  arrow::io::BufferReader stream(arrow::Buffer::FromString(std::move(bytes)));
  arrow::ipc::DictionaryMemo dictionaries;
  return arrow::ipc::ReadSchema(&stream, &dictionaries).ValueOr(nullptr);
}

Updated UpdateArrowSchema(const std::string& base64, const SchemaChange& change) {
  const auto schema = ReadArrowSchema(base64);
  if (!schema) return std::nullopt;
  const auto fields =
      FieldMapper(change.target)
          .MapAll(schema->fields(), change.stored, change.mapping, change.target.root);
  if (!fields) return std::nullopt;

  // It holds the footer's other pairs once more, and pyarrow reads them from here.
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  for (int64_t i = 0; schema->metadata() && i < schema->metadata()->size(); ++i) {
    const std::string& key = schema->metadata()->key(i);
    if (key == kArrowSchemaKey) continue;
    if (Updated value = UpdateValue(key, schema->metadata()->value(i), change)) {
      metadata->Append(key, *std::move(value));
    }
  }
  const auto encoded = arrow::ipc::SerializeSchema(arrow::Schema(*fields, metadata));
  if (!encoded.ok()) return std::nullopt;
  return absl::Base64Escape(std::string_view(**encoded));
}

}  // namespace recolumn::parquet_format
