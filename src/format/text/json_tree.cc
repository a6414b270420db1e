#include "format/text/json_tree.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cast/plain_spelling.h"
#include "format/text/records.h"

namespace recolumn::text_format {
namespace {

namespace ondemand = simdjson::ondemand;
using Kind = JsonNode::Kind;

constexpr int kDeepestNesting = 100;
constexpr size_t kMostKeysRemembered = 10'000;
static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

// The library has checked that only white space stands before the closing bracket.
void Close(JsonNode& node, size_t children) {
  node.children.resize(children);
  const char* end = children > 0 ? node.children.back().raw.data() + node.children.back().raw.size()
                                 : node.raw.data() + 1;
  while (*end != '}' && *end != ']') ++end;
  node.text = node.raw = {node.raw.begin(), end + 1};
}

// Throws the library's errors.
void Read(ondemand::value value, JsonNode& node, int depth) {
  if (depth > kDeepestNesting) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  node.text = node.raw = Trim(value.raw_json_token());
  size_t count = 0;
  const auto next_child = [&]() -> JsonNode& {
    return ++count > node.children.size() ? node.children.emplace_back() : node.children[count - 1];
  };
  if (node.raw.starts_with('{')) {
    node.kind = Kind::kObject;
    for (ondemand::field member : value.get_object()) {
      JsonNode& child = next_child();
      child.raw_key = Trim(member.key_raw_json_token());
      child.key = member.unescaped_key();
      Read(member.value(), child, depth + 1);
    }
    return Close(node, count);
  }
  if (node.raw.starts_with('[')) {
    node.kind = Kind::kArray;
    for (auto item : value.get_array()) Read(item.value(), next_child(), depth + 1);
    return Close(node, count);
  }
  node.children.clear();
  if (node.raw.starts_with('"')) {
    node.kind = Kind::kString;
    node.text = value.get_string();
    return;
  }
  // Numbers stay text, as they may have more digits than the library keeps. Python writes NaN.
  constexpr std::array<std::string_view, 6> kWords = {"null", "true",     "false",
                                                      "NaN",  "Infinity", "-Infinity"};
  if (!casting::PlainNumber::Of(node.raw) && !std::ranges::contains(kWords, node.raw))
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  node.kind = node.raw == "null" ? Kind::kNull : Kind::kBare;
}

}  // namespace

bool JsonNode::Suits(const Type& type) const {
  if (kind == Kind::kNull || type.IsText()) return true;
  if (type.kind == TypeKind::kArray) return kind == Kind::kArray;
  return type.IsNested() ? kind == Kind::kObject && type.kind != TypeKind::kUnion
                         : kind <= Kind::kString;
}

struct JsonParser::Library {
  ondemand::parser parser;
};

JsonParser::JsonParser() : library_(std::make_unique<Library>()) {}
JsonParser::~JsonParser() = default;

Result<const JsonNode*> JsonParser::Parse(std::string_view object, int64_t line) {
  try {
    ondemand::document document =
        library_->parser.iterate(object.data(), object.size(), object.size() + kPadding);
    Read(document.get_value(), root_, 0);
    return &root_;
  } catch (const simdjson::simdjson_error& thrown) {
    const std::string what = thrown.error() == simdjson::DEPTH_ERROR
                                 ? fmt::format("this JSON nests more than {} deep", kDeepestNesting)
                                 : fmt::format("this is not valid JSON ({})", thrown.what());
    return FailAt(ErrorKind::kBadInput, fmt::format("line {}", line), what,
                  "mend or remove that line");
  }
}

std::optional<size_t> KeyIndex::Find(const Type& parent, std::string_view key) {
  auto& keys = known_[&parent];
  if (const auto found = keys.find(key); found != keys.end()) return found->second;
  if (keys.size() == kMostKeysRemembered) keys.clear();
  return keys[std::string(key)] = FindChild(parent, key);
}

std::string JsonString(std::string_view text) {
  simdjson::builder::string_builder builder;
  builder.escape_and_append_with_quotes(text);
  return std::string(builder.view().value());
}

}  // namespace recolumn::text_format
