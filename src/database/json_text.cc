#include "database/json_text.h"

#include <absl/strings/escaping.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cast/cast.h"

namespace recolumn::database {

JsonWriter::JsonWriter(const Column& column, const Type& type) : column_(column), type_(type) {
  for (size_t i = 0; i < type.children.size(); ++i)
    children_.emplace_back(column.children[i], type.children[i].type);
}

Result<std::string> JsonWriter::Next() {
  std::string text;
  try {
    Append(text);
  } catch (const nlohmann::json::type_error&) {
    return Fail(ErrorKind::kRefused,
                "a nested value holds text that is not UTF-8, which JSON cannot",
                "declare it as binary");
  }
  return text;
}

void JsonWriter::Append(std::string& out, bool is_key) {
  if (!column_.IsPresent(entry_++)) {
    out += is_key ? "\"null\"" : "null";
    return;
  }
  if (!type_.IsNested()) return AppendLeaf(out, is_key);
  const bool is_struct = type_.kind == TypeKind::kStruct;
  std::string text = type_.kind == TypeKind::kArray ? "[" : "{";
  for (size_t i = 0, count = is_struct ? children_.size() : column_.lengths[value_++]; i < count;
       ++i) {
    if (i > 0) text += ',';
    if (is_struct) text += nlohmann::json(type_.children[i].name).dump();
    if (type_.kind == TypeKind::kMap) children_.front().Append(text, /*is_key=*/true);
    if (type_.kind != TypeKind::kArray) text += ':';
    (is_struct ? children_[i] : children_.back()).Append(text);
  }
  text += type_.kind == TypeKind::kArray ? ']' : '}';
  out += is_key ? nlohmann::json(text).dump() : text;
}

void JsonWriter::AppendLeaf(std::string& out, bool is_key) {
  const ValueBatch& values = column_.values;
  const size_t i = value_++;
  std::string text =
      values.lane == Lane::kBytes ? std::string(values.bytes[i]) : ValueText(type_, values, i);
  if (type_.kind == TypeKind::kBinary) text = absl::Base64Escape(text);
  const bool is_bare = type_.kind <= TypeKind::kDecimal &&
                       (values.lane != Lane::kDouble || std::isfinite(values.doubles[i]));
  out += is_bare && !is_key ? text : nlohmann::json(text).dump();
}

}  // namespace recolumn::database
