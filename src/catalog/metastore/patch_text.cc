// A patch as the two JSON texts of a CatalogEdit.
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "catalog/metastore/patch.h"

namespace recolumn::metastore {
namespace {

template <typename T>
void Put(Json& json, const char* key, const T& value) {
  if (!value.empty()) json[key] = value;
}

Json JsonOf(const Side& side) {
  Json json = Json::object();
  for (const auto& [id, column] : side.columns) {
    Json& entry = json["columns"].emplace_back(Json{{"id", id}, {"name", column.name}});
    Put(entry, "type", column.type);
    Put(entry, "comment", column.comment);
    Put(entry, "rest", column.rest);
  }
  for (const auto& [name, ascending] : side.sort_columns) {
    json["sort_columns"].push_back({{"name", name}, {"ascending", ascending}});
  }
  Put(json, "bucket_columns", side.bucket_columns);
  Put(json, "skew_columns", side.skew.columns);
  Put(json, "skew_values", side.skew.values);
  Put(json, "parameters", side.parameters);
  Put(json, "classes", side.classes);
  Put(json, "serde_parameters", side.serde_parameters);
  Put(json, "location", side.location);
  Put(json, "serde_path", side.serde_path);
  return json;
}

Side SideOf(const Json& json) {
  Side side{.bucket_columns = json.value("bucket_columns", Names()),
            .skew = {json.value("skew_columns", Names()),
                     json.value("skew_values", std::vector<Values>())},
            .parameters = json.value("parameters", Parameters()),
            .classes = json.value("classes", Names()),
            .serde_parameters = json.value("serde_parameters", Parameters()),
            .location = json.value("location", ""),
            .serde_path = json.value("serde_path", "")};
  for (const Json& entry : json.value("columns", Json::array())) {
    side.columns.push_back({entry.at("id"),
                            {entry.at("name"), entry.value("type", ""), entry.value("comment", ""),
                             entry.value("rest", "")}});
  }
  for (const Json& entry : json.value("sort_columns", Json::array())) {
    side.sort_columns.push_back({entry.at("name"), entry.at("ascending")});
  }
  return side;
}

// Which partitions a patch is for is said in the first state only, as that list may be long.
std::optional<std::string> StateText(const TablePatch& patch, Side Patch::* side) {
  const bool is_first = side == &Patch::before;
  return EditJson("{}", [&](Json& json) {
    json["table"] = JsonOf(patch.table.*side);
    json["usual"] = JsonOf(patch.usual.*side);
    for (const Patch& unusual : patch.unusual) json["unusual"].push_back(JsonOf(unusual.*side));
    for (const auto& [values, index] : patch.unusual_partitions) {
      if (is_first) json["unusual"][index]["partitions"].push_back(values);
    }
    if (patch.IsCopy() && !is_first) {
      json["copy"] = {{"source", patch.copy_source}, {"location", patch.copy_location}};
      Put(json["copy"], "ddl", patch.copy_ddl);
    }
    return true;
  });
}

Status ReadState(const std::string& text, Side Patch::* side, TablePatch& patch) {
  return ReadJson(text, [&](const Json& json) -> Status {
    patch.table.*side = SideOf(json.at("table"));
    patch.usual.*side = SideOf(json.at("usual"));
    for (size_t index = 0; const Json& unusual : json.value("unusual", Json::array())) {
      if (index == patch.unusual.size()) patch.unusual.emplace_back();
      patch.unusual[index].*side = SideOf(unusual);
      for (Values& values : unusual.value("partitions", std::vector<Values>())) {
        patch.unusual_partitions[std::move(values)] = index;
      }
      ++index;
    }
    if (json.contains("copy")) {
      patch.copy_source = json.at("copy").at("source");
      patch.copy_location = json.at("copy").at("location");
      patch.copy_ddl = json.at("copy").value("ddl", "");
      patch.removes_copy = side == &Patch::before;
    }
    return {};
  });
}

}  // namespace

Result<CatalogEdit> EditOf(const TablePatch& patch, std::string address) {
  auto before = StateText(patch, &Patch::before);
  auto after = StateText(patch, &Patch::after);
  if (!before || !after) {
    return Fail(ErrorKind::kRefused, "a name or a path is not UTF-8, as a catalog needs it to be");
  }
  return CatalogEdit{std::move(address), *std::move(before), *std::move(after)};
}

Result<TablePatch> PatchOf(const CatalogEdit& edit) {
  TablePatch patch;
  if (edit.before == edit.after) return patch;
  RC_TRY(ReadState(edit.before, &Patch::before, patch));
  RC_TRY(ReadState(edit.after, &Patch::after, patch));
  return patch;
}

}  // namespace recolumn::metastore
