#include "journal/json_parts.h"

#include <algorithm>
#include <array>

#include "base/path.h"
#include "schema/type_text.h"

namespace recolumn::journal_json {
namespace {

using namespace std::string_view_literals;

constexpr std::array kRecipeKinds = {
    "alter"sv, "alter-catalog-only"sv, "repair"sv, "convert"sv, "compact"sv, "ingest"sv};
constexpr std::array kFormats = {"parquet"sv, "orc"sv, "text"sv, "other"sv};
constexpr std::array kEditKinds = {"rename"sv, "retype"sv,  "add"sv,   "drop"sv,
                                   "move"sv,   "comment"sv, "format"sv};
constexpr std::array kNestedKinds = {"array"sv, "map"sv, "struct"sv, "union"sv};
constexpr int kFirstNested = static_cast<int>(TypeKind::kArray);

bool IsUtf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return true;
  const Json json = text;
  return json.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
         json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Not Hive's type string, which cannot hold every name.
Json FromType(const Type& type) {
  if (!type.IsNested()) return TypeText(type);
  Json fields = Json::array();
  for (const Field& field : type.children) {
    fields.push_back({{"name", FromText(field.name)}, {"type", FromType(field.type)}});
  }
  return {{"kind", kNestedKinds[static_cast<int>(type.kind) - kFirstNested]},
          {"fields", std::move(fields)}};
}

Result<Type> ToType(const Json& json) {
  if (json.is_string()) return json == "void" ? Type() : ParseType(json.get<std::string>());
  RC_ASSIGN(const int kind, ToEnum<int>(json.at("kind"), kNestedKinds));
  Type type = Type::Of(static_cast<TypeKind>(kFirstNested + kind));
  for (const Json& field : json.at("fields")) {
    RC_ASSIGN(Type child, ToType(field.at("type")));
    type.children.push_back({ToText(field.at("name")), std::move(child)});
  }
  return type;
}

Json FromEdit(const Edit& edit) {
  return {{"kind", kEditKinds[static_cast<size_t>(edit.kind)]},
          {"path", FromTexts(edit.path)},
          {"text", FromText(edit.text)},
          {"type", FromType(edit.type)},
          {"after", FromTexts(edit.after)},
          {"joins", edit.joins},
          {"exact", edit.exact}};
}

Result<Edit> ToEdit(const Json& json) {
  Edit edit{.path = ToTexts(json.at("path")),
            .text = ToText(json.at("text")),
            .after = ToTexts(json.at("after")),
            .joins = json.at("joins"),
            .exact = json.at("exact")};
  RC_ASSIGN(edit.kind, ToEnum<Edit::Kind>(json.at("kind"), kEditKinds));
  RC_ASSIGN(edit.type, ToType(json.at("type")));
  return edit;
}

// Its members stand in an object that holds others too.
Json FromSerde(const Serde& serde) {
  Json json = {{"format", kFormats[static_cast<size_t>(serde.format)]}};
  if (serde.format != FileFormat::kText) return json;
  const TextDialect& dialect = serde.dialect;
  json["dialect"] = {{"kind", kDialectNames[static_cast<size_t>(dialect.kind)]},
                     {"separators", FromText(dialect.separators)},
                     {"quote", static_cast<uint8_t>(dialect.quote)},
                     {"escape", static_cast<uint8_t>(dialect.escape)},
                     {"null", dialect.null_text ? FromText(*dialect.null_text) : Json()},
                     {"header_lines", dialect.header_lines},
                     {"footer_lines", dialect.footer_lines}};
  return json;
}

Result<Serde> ToSerde(const Json& json) {
  Serde serde;
  RC_ASSIGN(serde.format, ToEnum<FileFormat>(json.at("format"), kFormats));
  if (serde.format != FileFormat::kText) return serde;
  const Json& own = json.at("dialect");
  RC_ASSIGN(const auto kind, ToEnum<TextDialect::Kind>(own.at("kind"), kDialectNames));
  serde.dialect = {kind,
                   ToText(own.at("separators")),
                   static_cast<char>(own.at("quote").get<uint8_t>()),
                   static_cast<char>(own.at("escape").get<uint8_t>()),
                   own.at("null").is_null() ? std::nullopt : std::optional(ToText(own.at("null"))),
                   own.at("header_lines"),
                   own.at("footer_lines")};
  if (serde.dialect.separators.empty())
    return Fail(ErrorKind::kBadInput, "a dialect has no separator");
  return serde;
}

template <typename Item, typename Convert>
Json FromEach(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace

Json FromText(std::string_view text) {
  if (IsUtf8(text)) return text;
  return std::vector<uint8_t>(text.begin(), text.end());
}

std::string ToText(const Json& json) {
  if (!json.is_array()) return json.get<std::string>();
  const auto bytes = json.get<std::vector<uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

std::vector<std::string> ToTexts(const Json& json) {
  std::vector<std::string> texts;
  for (const Json& item : json) texts.push_back(ToText(item));
  return texts;
}

Result<std::string> ToPath(const Json& json, std::span<const std::string> places) {
  std::string path = ToText(json);
  std::string_view below = path;
  for (const std::string& place : places) {
    if (IsWithin(path, place)) below = RelativeTo(path, place);
  }
  if (below.empty() || StaysBelow(below)) return path;
  return Fail(ErrorKind::kBadInput, "\"" + path + "\" lies outside the table");
}

Json FromVersion(const FileVersion& version) {
  Json json = {{"size", version.size}, {"modified_ns", version.modified_ns}};
  if (!version.tag.empty()) json["etag"] = version.tag;
  return json;
}

FileVersion ToVersion(const Json& json) {
  return {json.at("size"), json.at("modified_ns"), json.value("etag", "")};
}

Json FromFile(const FileEntry& file) {
  Json json = {{"path", FromText(file.path)}};
  json.update(FromVersion(file.version));
  return json;
}

Result<FileEntry> ToFile(const Json& json, std::span<const std::string> places) {
  RC_ASSIGN(std::string path, ToPath(json.at("path"), places));
  return FileEntry{std::move(path), ToVersion(json)};
}

Json FromRecipe(const Recipe& recipe) {
  const auto from_setting = [](const CastSetting& setting) {
    return Json{{"name", setting.name}, {"value", FromText(setting.value)}};
  };
  const TimestampForm& form = recipe.timestamps;
  Json json = {
      {"kind", kRecipeKinds[static_cast<size_t>(recipe.kind)]},
      {"columns_before", FromType(recipe.columns_before)},
      {"columns_after", FromType(recipe.columns_after)},
      {"edits", FromEach(recipe.edits, FromEdit)},
      {"writes_added", recipe.writes_added},
      {"target_size", recipe.target_size},
      {"aligns", recipe.aligns},
      {"lowers_names", recipe.lowers_names},
      {"drops_undeclared", recipe.drops_undeclared},
      {"transactional", recipe.transactional},
      {"settings", FromEach(recipe.settings, from_setting)},
      {"timestamps",
       {{"precision", form.precision}, {"utc", form.is_instant}, {"int96", form.is_int96}}},
      {"engines", FromEach(recipe.engines, EngineName)},
      {"quarantines", recipe.quarantines},
      {"replays", FromTexts(recipe.replays)},
      {"where", FromText(recipe.where)},
      {"since_ns", recipe.since_ns ? Json(*recipe.since_ns) : Json()},
      {"only_columns", FromEach(recipe.only_columns, FromTexts<FieldPath>)},
      {"partition_keys", FromType(Type::Struct(recipe.partition_keys))}};
  json.update(FromSerde(recipe.serdes.usual));
  for (const auto& [folder, serde] : recipe.serdes.by_folder)
    json["folders"].emplace_back(FromSerde(serde))["path"] = FromText(folder);
  return json;
}

Result<Recipe> ToRecipe(const Json& json) {
  const Json& form = json.at("timestamps");
  Recipe recipe{.writes_added = json.at("writes_added"),
                // Version 1 has none of these four.
                .aligns = json.value("aligns", false),
                .lowers_names = json.value("lowers_names", false),
                .drops_undeclared = json.value("drops_undeclared", false),
                .transactional = json.value("transactional", false),
                .timestamps = {form.at("precision"), form.at("utc"), form.at("int96")},
                .quarantines = json.at("quarantines"),
                .replays = ToTexts(json.at("replays")),
                .where = ToText(json.at("where"))};
  RC_ASSIGN(recipe.kind, ToEnum<Recipe::Kind>(json.at("kind"), kRecipeKinds));
  recipe.target_size = json.value("target_size", int64_t{0});
  RC_ASSIGN(recipe.serdes.usual, ToSerde(json));
  for (const Json& folder : json.value("folders", Json::array())) {
    RC_ASSIGN(recipe.serdes.by_folder[ToText(folder.at("path"))], ToSerde(folder));
  }
  RC_ASSIGN(recipe.columns_before, ToType(json.at("columns_before")));
  RC_ASSIGN(recipe.columns_after, ToType(json.at("columns_after")));
  for (const Json& edit : json.at("edits")) {
    RC_ASSIGN(recipe.edits.emplace_back(), ToEdit(edit));
  }
  for (const Json& setting : json.at("settings")) {
    recipe.settings.push_back({setting.at("name"), ToText(setting.at("value"))});
  }
  RC_ASSIGN(recipe.engines, ParseEngines(ToTexts(json.at("engines"))));
  if (!json.at("since_ns").is_null()) recipe.since_ns = json.at("since_ns").get<int64_t>();
  for (const Json& path : json.at("only_columns")) recipe.only_columns.push_back(ToTexts(path));
  RC_ASSIGN(Type keys, ToType(json.at("partition_keys")));
  recipe.partition_keys = std::move(keys.children);
  return recipe;
}

}  // namespace recolumn::journal_json
