#include "plan/conversion.h"

#include <fmt/format.h>

#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

Status CastBelow(FieldPath& path, FieldMapping& field) {
  const auto refuse = [&](std::string_view what, std::string next) {
    return Fail(ErrorKind::kRefused,
                fmt::format("cannot convert {}: it is {}", PathText(path), what), std::move(next));
  };
  if (field.type.kind == TypeKind::kUnion)
    return refuse("a union, which only Hive reads", "drop it first, or keep the table's format");
  if (field.type.IsNested()) {
    if (field.children.empty()) return refuse("a struct with no field", "drop it first");
  } else if (field.source != FieldMapping::kAdded && field.casts.empty()) {
    if (!HiveTypeOf(field.type)) {
      return refuse(TypeText(field.type) + ", for which Hive has no type",
                    fmt::format("first give it the type {} with alter",
                                TypeText(SuggestedTypeFor(field.type))));
    }
    field.casts = {DeclarableTypeOf(field.type)};
  }
  for (FieldMapping& child : field.children) {
    path.push_back(child.name);
    RC_TRY(CastBelow(path, child));
    path.pop_back();
  }
  return {};
}
}  // namespace

Status CastEveryLeaf(const Recipe& recipe, FieldMapping& mapping) {
  if (recipe.drops_undeclared) {
    std::erase_if(mapping.children, [&](const FieldMapping& column) {
      return !FindChild(recipe.columns_after, column.name);
    });
    if (mapping.children.empty())
      return Fail(ErrorKind::kRefused, "this file holds none of the table's columns");
  }
  FieldPath root;
  return CastBelow(root, mapping);
}

}  // namespace recolumn
