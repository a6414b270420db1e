#include "format/json_schemas.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "model/file_task.h"

namespace recolumn {
namespace {

// Null if the stored column of that name is dropped.
const FieldMapping* MappingOf(const Json& name, const ColumnsChange& change) {
  const auto& columns = change.mapping.children;
  const auto found = std::ranges::find_if(columns, [&](const FieldMapping& column) {
    return column.source != FieldMapping::kAdded &&
           name == change.stored.children[column.source].name;
  });
  return found == columns.end() ? nullptr : &*found;
}

bool IsRetyped(const FieldMapping& column, const ColumnsChange& change) {
  const Type& stored = change.stored.children[column.source].type;
  return stored.IsNested() ? Alters(column, stored) : AsStored(column.final_type()) != stored;
}

void SetPandasType(const Type& type, Json& column) {
  std::string pandas = "object";
  std::string numpy = "object";
  Json metadata;
  if (type.kind == TypeKind::kBoolean) {
    pandas = numpy = "bool";
  } else if (type.kind == TypeKind::kInteger || type.kind == TypeKind::kFloating) {
    pandas = numpy =
        (type.kind == TypeKind::kInteger ? "int" : "float") + std::to_string(type.bits);
    // A column that pandas held with a mask keeps one, or its NULLs would turn it into floats.
    const std::string old = column.value("numpy_type", "");
    if (old.starts_with("Int") || old.starts_with("UInt") || old.starts_with("Float")) {
      numpy[0] = type.kind == TypeKind::kInteger ? 'I' : 'F';
    }
  } else if (type.kind == TypeKind::kDecimal) {
    pandas = "decimal";
    metadata = {{"precision", type.precision}, {"scale", type.scale}};
  } else if (type.kind == TypeKind::kTimestamp) {
    const bool zoned = type.is_instant && column.value("pandas_type", "") == "datetimetz";
    pandas = zoned ? "datetimetz" : "datetime";
    numpy =
        std::array{"datetime64[ms]", "datetime64[us]", "datetime64[ns]"}[type.precision / 3 - 1];
    if (zoned) metadata = column["metadata"];
  } else if (type.kind == TypeKind::kDate) {
    pandas = "date";
  } else if (type.IsText() || type.kind == TypeKind::kBinary) {
    pandas = type.IsText() ? "unicode" : "bytes";
  }
  column["pandas_type"] = pandas;
  column["numpy_type"] = numpy;
  column["metadata"] = std::move(metadata);
}

// Older writers have no field_name.
const Json& FieldNameOf(const Json& column) {
  return column.contains("field_name") ? column["field_name"] : column.at("name");
}

void MapPandas(Json& document, const ColumnsChange& change) {
  std::map<std::string, const Json*> described;
  for (const Json& old : document.at("columns")) {
    if (const Json& name = FieldNameOf(old); name.is_string())
      described[name.get<std::string>()] = &old;
  }
  Json columns = Json::array();
  for (const FieldMapping& column : change.mapping.children) {
    const bool added = column.source == FieldMapping::kAdded;
    const std::string& old_name = added ? column.name : change.stored.children[column.source].name;
    Json entry = {{"name", column.name}, {"field_name", column.name}};
    if (const auto old = described.find(old_name); !added && old != described.end())
      entry = *old->second;
    if (old_name != column.name) {
      entry["name"] = entry["field_name"] = column.name;
      // The labels are no longer all numbers or tuples, if they were.
      if (document.contains("column_indexes") && document["column_indexes"].size() == 1) {
        SetPandasType(Type::Of(TypeKind::kString), document["column_indexes"][0]);
      }
    }
    if (!entry.contains("pandas_type") || IsRetyped(column, change)) {
      SetPandasType(column.final_type(), entry);
    }
    columns.push_back(std::move(entry));
  }
  Json index = Json::array();
  for (const Json& level : document.at("index_columns")) {
    if (!level.is_string()) {
      index.push_back(level);
    } else if (const FieldMapping* column = MappingOf(level, change)) {
      index.push_back(column->name);
    }
  }
  document["columns"] = std::move(columns);
  document["index_columns"] = std::move(index);
}

// False if no geometry column is left.
bool MapGeo(Json& document, const ColumnsChange& change) {
  Json columns = Json::object();
  std::string primary;
  for (const auto& [name, old] : document.at("columns").items()) {
    const FieldMapping* column = MappingOf(name, change);
    if (column == nullptr || IsRetyped(*column, change)) continue;
    Json& entry = columns[column->name] = old;
    if (primary.empty() || document.at("primary_column") == name) primary = column->name;
    if (!entry.contains("covering")) continue;
    const Json box_name = entry["covering"].at("bbox").at("xmin").at(0);
    const FieldMapping* box = MappingOf(box_name, change);
    if (box == nullptr || box_name != box->name || IsRetyped(*box, change)) entry.erase("covering");
  }
  document["columns"] = std::move(columns);
  document["primary_column"] = primary;
  return !primary.empty();
}

}  // namespace

std::optional<std::string> UpdatePandasSchema(const std::string& json,
                                              const ColumnsChange& change) {
  return EditJson(json, [&](Json& document) {
    MapPandas(document, change);
    return true;
  });
}

std::optional<std::string> UpdateGeoSchema(const std::string& json, const ColumnsChange& change) {
  return EditJson(json, [&](Json& document) { return MapGeo(document, change); });
}

}  // namespace recolumn
