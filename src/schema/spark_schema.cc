#include "schema/spark_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/json.h"
#include "base/text.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

// Spark writes char and varchar as strings, and the column's true type under this metadata key.
constexpr const char* kRawTypeKey = "__CHAR_VARCHAR_TYPE_STRING";

// Where an array or a map keeps a child's type, and whether it may be NULL.
struct ChildKeys {
  const char* type;
  const char* nullable;
};

ChildKeys KeysOf(TypeKind parent, size_t child) {
  if (parent == TypeKind::kArray) return {"elementType", "containsNull"};
  return child == 0 ? ChildKeys{"keyType", nullptr} : ChildKeys{"valueType", "valueContainsNull"};
}

const Json& WithoutUserType(const Json& type) {
  const Json* inner = &type;
  while (inner->is_object() && inner->at("type") == "udt") inner = &inner->at("sqlType");
  return *inner;
}

std::string MetadataOf(const Json& field, const char* key) {
  const auto metadata = field.find("metadata");
  if (metadata == field.end() || !metadata->contains(key)) return {};
  return metadata->at(key).is_string() ? metadata->at(key).get<std::string>() : "";
}

void SetMetadata(Json& field, const char* key, const std::string& value) {
  if (!value.empty()) {
    field["metadata"][key] = value;
  } else if (field.contains("metadata")) {
    field["metadata"].erase(key);
  }
}

// Throws nlohmann's exceptions where the JSON has another shape.
Type TypeOf(const Json& wrapped) {
  const Json& json = WithoutUserType(wrapped);
  if (json.is_string()) {
    const auto name = json.get<std::string>();
    if (name == "null") return {};
    return ParseType(name).value_or(Type{.kind = TypeKind::kOpaque, .annotation = name});
  }
  if (json.at("type") == "array") return Type::Array(TypeOf(json.at("elementType")));
  if (json.at("type") == "map") {
    return Type::Map(TypeOf(json.at("keyType")), TypeOf(json.at("valueType")));
  }
  std::vector<Field> fields;
  for (const Json& field : json.at("fields").get_ref<const Json::array_t&>()) {
    Type type = TypeOf(field.at("type"));
    if (const std::string raw = MetadataOf(field, kRawTypeKey); !raw.empty()) {
      type = ParseType(raw).value_or(type);
    }
    fields.push_back(
        {field.at("name").get<std::string>(), std::move(type), MetadataOf(field, "comment")});
  }
  return Type::Struct(std::move(fields));
}

bool HasBoundedText(const Type& type) {
  return type.kind == TypeKind::kChar || type.kind == TypeKind::kVarchar ||
         std::ranges::any_of(type.children, HasBoundedText, &Field::type);
}

std::string LeafName(const Type& leaf) {
  const Type type = leaf.kind == TypeKind::kVoid ? leaf : DeclarableTypeOf(leaf);
  if (type.IsText()) return "string";
  if (type.kind != TypeKind::kInteger) return TypeText(type);
  if (type.bits <= 16) return type.bits <= 8 ? "byte" : "short";
  return type.bits <= 32 ? "integer" : "long";
}

void NoteRawType(Json& field, const Type& type) {
  SetMetadata(field, kRawTypeKey, HasBoundedText(type) ? TypeText(DeclarableTypeOf(type)) : "");
}

Json JsonOf(const Type& type, bool is_root = false);

Json JsonOf(const Field& field, bool is_column) {
  Json json = {{"name", field.name},
               {"type", JsonOf(field.type)},
               {"nullable", true},
               {"metadata", Json::object()}};
  SetMetadata(json, "comment", field.comment);
  if (is_column) NoteRawType(json, field.type);
  return json;
}

Json JsonOf(const Type& type, bool is_root) {
  if (!type.IsNested()) return LeafName(type);
  if (type.kind == TypeKind::kArray || type.kind == TypeKind::kMap) {
    Json json = {{"type", type.kind == TypeKind::kArray ? "array" : "map"}};
    for (size_t i = 0; i < type.children.size(); ++i) {
      const ChildKeys keys = KeysOf(type.kind, i);
      json[keys.type] = JsonOf(type.children[i].type);
      if (keys.nullable != nullptr) json[keys.nullable] = true;
    }
    return json;
  }
  Json fields = Json::array();
  for (Field field : type.children) {
    // Spark reads a union as a struct with a field for each alternative.
    if (type.kind == TypeKind::kUnion) field.name = fmt::format("field{}", fields.size());
    fields.push_back(JsonOf(field, is_root));
  }
  return {{"type", "struct"}, {"fields", std::move(fields)}};
}

bool HasKind(const Json& json, TypeKind kind) {
  if (!json.is_object()) return false;
  if (kind == TypeKind::kStruct) return json.at("type") == "struct";
  return json.at("type") == (kind == TypeKind::kArray ? "array" : "map");
}

// Hands out each field of a struct once, preferring the exact spelling.
class FieldPool {
 public:
  explicit FieldPool(Json& type) : fields_(std::move(type.at("fields"))) {
    type["fields"] = Json::array();
    for (Json& field : fields_)
      by_name_.emplace(LowerCase(field.at("name").get<std::string>()), &field);
  }

  /// Null if there is none.
  Json Take(const std::string& name) {
    const auto [first, end] = by_name_.equal_range(LowerCase(name));
    if (first == end) return {};
    auto found =
        std::find_if(first, end, [&](auto& each) { return each.second->at("name") == name; });
    if (found == end) found = first;
    Json field = std::exchange(*found->second, {});
    by_name_.erase(found);
    return field;
  }

  void AppendRestTo(Json& type) {
    for (Json& field : fields_) {
      if (!field.is_null()) type["fields"].push_back(std::move(field));
    }
  }

 private:
  Json fields_;
  std::unordered_multimap<std::string, Json*> by_name_;
};

bool LeavesAlone(const Type& stored, const FieldMapping& mapping) {
  if (!mapping.casts.empty() || mapping.children.size() != stored.children.size()) return false;
  for (int i = 0; const FieldMapping& child : mapping.children) {
    const Field& old = stored.children[i];
    if (child.source != i++ || child.name != old.name || child.comment != old.comment ||
        !LeavesAlone(old.type, child)) {
      return false;
    }
  }
  return true;
}

Json CastLeaf(const Json& old, const Type& type) {
  const bool wall_clock = type.physical == Physical::kNone
                              ? old == "timestamp_ntz"
                              : type.physical == Physical::kInt64 && !type.is_instant;
  return type.kind == TypeKind::kTimestamp && wall_clock ? "timestamp_ntz" : LeafName(type);
}

void MapType(Json& json, const Type& stored, const FieldMapping& mapping, bool is_root);

void MapFields(Json& json, const Type& stored, const FieldMapping& mapping, bool is_root) {
  FieldPool pool(json);
  std::vector<Json> old_fields;
  old_fields.reserve(stored.children.size());
  for (const Field& old : stored.children) old_fields.push_back(pool.Take(old.name));
  for (const FieldMapping& child : mapping.children) {
    pool.Take(child.name);  // A stale copy may have a field of this name that is not stored.
    if (child.source == FieldMapping::kAdded || old_fields[child.source].is_null()) {
      json["fields"].push_back(
          JsonOf(Field{child.name, MappedType(child), child.comment}, is_root));
      continue;
    }
    const Field& old = stored.children[child.source];
    Json field = old_fields[child.source];
    if (child.name != old.name) field["name"] = child.name;
    if (child.comment != old.comment) SetMetadata(field, "comment", child.comment);
    if (!child.casts.empty()) field["nullable"] = true;
    if (!LeavesAlone(old.type, child)) {
      MapType(field.at("type"), old.type, child, false);
      NoteRawType(field, is_root ? MappedType(child) : Type());
    }
    json["fields"].push_back(std::move(field));
  }
  pool.AppendRestTo(json);  // Such as a table's partition keys.
}

void MapType(Json& json, const Type& stored, const FieldMapping& mapping, bool is_root) {
  if (LeavesAlone(stored, mapping)) return;
  json = Json(WithoutUserType(json));  // Its class would not fit the new fields.
  if (!mapping.type.IsNested()) {
    json = CastLeaf(json, mapping.final_type());
  } else if (mapping.source == FieldMapping::kAdded || !HasKind(json, mapping.type.kind)) {
    json = JsonOf(MappedType(mapping), is_root);
  } else if (mapping.type.kind == TypeKind::kStruct) {
    MapFields(json, stored, mapping, is_root);
  } else {
    for (size_t i = 0; i < mapping.children.size(); ++i) {
      const ChildKeys keys = KeysOf(mapping.type.kind, i);
      const FieldMapping& child = mapping.children[i];
      MapType(json.at(keys.type), stored.children[i].type, child, false);
      if (keys.nullable != nullptr && !child.casts.empty()) json[keys.nullable] = true;
    }
  }
}

// Apart from comments and the letter case of names.
bool Agree(const Type& a, const Type& b) {
  if (!a.IsNested() || a.kind != b.kind) return DeclarableTypeOf(a) == DeclarableTypeOf(b);
  return std::ranges::equal(a.children, b.children, [](const Field& x, const Field& y) {
    return EqualsIgnoringCase(x.name, y.name) && Agree(x.type, y.type);
  });
}

void AlignType(Json& json, const Type& type, bool is_root) {
  if (Agree(TypeOf(json), type)) return;
  if (!type.IsNested() || !HasKind(json, type.kind)) {
    json = JsonOf(type, is_root);
  } else if (type.kind != TypeKind::kStruct) {
    for (size_t i = 0; i < type.children.size(); ++i) {
      AlignType(json.at(KeysOf(type.kind, i).type), type.children[i].type, false);
    }
  } else {
    FieldPool pool(json);
    for (const Field& wanted : type.children) {
      Json field = pool.Take(wanted.name);
      if (field.is_null()) field = JsonOf(wanted, is_root);
      AlignType(field.at("type"), wanted.type, false);
      NoteRawType(field, is_root ? wanted.type : Type());
      json["fields"].push_back(std::move(field));
    }
  }
}

std::string TextOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Calls `use` with the parsed JSON and the schema that it holds.
template <typename T, typename Use>
Result<T> WithSchema(std::string_view text, Use use) {
  T result;
  const Status read = ReadJson(text, [&](Json& json) -> Status {
    Type schema = TypeOf(json);
    if (!HasKind(json, TypeKind::kStruct)) return Fail(ErrorKind::kBadInput, "it is not a struct");
    result = use(json, std::move(schema));
    return {};
  });
  if (read) return result;
  return Fail(ErrorKind::kBadInput, "Spark's schema cannot be read: " + read.error().what);
}

}  // namespace

Result<Type> ParseSparkSchema(std::string_view json) {
  return WithSchema<Type>(json, [](const Json&, Type schema) { return schema; });
}

std::string SparkSchemaText(const Type& schema) { return TextOf(JsonOf(schema, true)); }

Result<std::string> MapSparkSchema(std::string_view json, const Type& stored,
                                   const FieldMapping& mapping) {
  return WithSchema<std::string>(json, [&](Json& copy, const Type&) {
    if (LeavesAlone(stored, mapping)) return std::string(json);
    MapType(copy, stored, mapping, true);
    return TextOf(copy);
  });
}

Result<std::string> AlignSparkSchema(std::string_view json, const Type& schema) {
  return WithSchema<std::string>(json, [&](Json& copy, const Type& current) {
    if (Agree(current, schema)) return std::string(json);
    AlignType(copy, schema, true);
    return TextOf(copy);
  });
}

}  // namespace recolumn
