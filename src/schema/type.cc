#include "schema/type.h"

#include <algorithm>

#include "base/text.h"
#include "schema/sql_lexer.h"

namespace recolumn {
namespace {

bool NeedsBackticks(std::string_view name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  return name.empty() || !std::ranges::all_of(name, is_plain);
}

void CollectLeaves(const Type& parent, FieldPath& path, std::vector<Leaf>& leaves) {
  for (const Field& child : parent.children) {
    path.push_back(child.name);
    if (child.type.IsNested()) {
      CollectLeaves(child.type, path, leaves);
    } else {
      leaves.push_back({path, &child.type});
    }
    path.pop_back();
  }
}

}  // namespace

bool Type::operator==(const Type&) const = default;

Type Type::Of(TypeKind kind) { return {.kind = kind}; }

Type Type::Integer(int bits, bool is_unsigned) {
  return {.kind = TypeKind::kInteger, .bits = bits, .is_unsigned = is_unsigned};
}

Type Type::Floating(int bits) { return {.kind = TypeKind::kFloating, .bits = bits}; }

Type Type::Decimal(int precision, int scale) {
  return {.kind = TypeKind::kDecimal, .precision = precision, .scale = scale};
}

Type Type::Timestamp(int precision) {
  return {.kind = TypeKind::kTimestamp, .precision = precision};
}

Type Type::Array(Type element) {
  return {.kind = TypeKind::kArray, .children = {{"element", std::move(element)}}};
}

Type Type::Map(Type key, Type value) {
  return {.kind = TypeKind::kMap,
          .children = {{"key", std::move(key)}, {"value", std::move(value)}}};
}

Type Type::Struct(std::vector<Field> fields) {
  return {.kind = TypeKind::kStruct, .children = std::move(fields)};
}

std::string PathText(const FieldPath& path) {
  std::string text;
  for (const std::string& name : path) {
    if (!text.empty()) text += '.';
    text += NeedsBackticks(name) ? Backticked(name) : name;
  }
  return text;
}

std::optional<size_t> FindChild(const Type& parent, std::string_view name) {
  const auto& children = parent.children;
  auto found = std::ranges::find(children, name, &Field::name);
  if (found == children.end()) {
    found = std::ranges::find_if(
        children, [&](const Field& child) { return EqualsIgnoringCase(child.name, name); });
  }
  if (found == children.end()) return std::nullopt;
  return found - children.begin();
}

const Field* FindField(const Type& root, const FieldPath& path) {
  const Field* field = nullptr;
  for (const std::string& name : path) {
    const Type& parent = field != nullptr ? field->type : root;
    const auto index = FindChild(parent, name);
    if (!index) return nullptr;
    field = &parent.children[*index];
  }
  return field;
}

std::vector<Leaf> LeavesOf(const Type& root) {
  std::vector<Leaf> leaves;
  FieldPath path;
  CollectLeaves(root, path, leaves);
  return leaves;
}

size_t CountLeaves(const Type& type) {
  if (!type.IsNested()) return 1;
  size_t count = 0;
  for (const Field& child : type.children) count += CountLeaves(child.type);
  return count;
}

}  // namespace recolumn
