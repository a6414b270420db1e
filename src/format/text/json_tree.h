// One JSON object, with the place of every part in its text.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "schema/type.h"

namespace recolumn::text_format {

struct JsonNode {
  enum class Kind { kNull, kBare, kString, kArray, kObject };  // Numbers and booleans are bare.

  Kind kind = Kind::kNull;
  std::string_view raw;
  std::string_view text;     // Of a string, without quotes and escapes. Otherwise `raw`.
  std::string_view raw_key;  // Of an object's member.
  std::string_view key;
  std::vector<JsonNode> children;

  /// Whether the type is nested as this is. Any value can be read as text.
  bool Suits(const Type& type) const;
};

class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  /// The tree lasts until the next call. `object` has the padding of records.h.
  Result<const JsonNode*> Parse(std::string_view object, int64_t line);

 private:
  struct Library;
  std::unique_ptr<Library> library_;
  JsonNode root_;
};

/// Finds the fields of a struct by the keys of JSON, in any letter case.
class KeyIndex {
 public:
  std::optional<size_t> Find(const Type& parent, std::string_view key);

 private:
  // Keys repeat from line to line, and comparing them in any case is slow.
  std::map<const Type*, std::map<std::string, std::optional<size_t>, std::less<>>> known_;
};

/// With its quotes.
std::string JsonString(std::string_view text);

}  // namespace recolumn::text_format
