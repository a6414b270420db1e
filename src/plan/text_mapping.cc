#include "plan/text_mapping.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "table/selection.h"

namespace recolumn {
namespace {

void Respell(const Selection& selection, FieldPath& path, FieldMapping& field) {
  const bool has_one_spelling =
      field.type.kind == TypeKind::kString || field.type.kind == TypeKind::kBinary;
  if (!field.type.IsNested() && !has_one_spelling && field.source != FieldMapping::kAdded &&
      field.casts.empty() && selection.Selects(path)) {
    field.casts = {field.type};
  }
  for (FieldMapping& child : field.children) {
    path.push_back(child.name);
    Respell(selection, path, child);
    path.pop_back();
  }
}

bool MovesOrConverts(const FieldMapping& mapping, const Type& stored) {
  if (!mapping.casts.empty() || mapping.children.size() != stored.children.size()) return true;
  for (size_t i = 0; i < stored.children.size(); ++i) {
    if (std::cmp_not_equal(mapping.children[i].source, i) ||
        MovesOrConverts(mapping.children[i], stored.children[i].type))
      return true;
  }
  return false;
}
}  // namespace

Type KeysToEdit(Type schema, std::span<const Edit> edits) {
  std::set<std::string> made;
  for (const Edit& edit : edits) {
    if (edit.path.size() != 1) continue;
    const std::string name = LowerCase(edit.path.front());
    const bool takes_away = edit.kind == Edit::Kind::kDrop || edit.kind == Edit::Kind::kRename;
    if (takes_away && !made.contains(name) && !FindChild(schema, name))
      schema.children.push_back({name, Type::Of(TypeKind::kString)});
    if (edit.joins)
      std::erase_if(schema.children,
                    [&](const Field& key) { return EqualsIgnoringCase(key.name, edit.text); });
    if (edit.kind == Edit::Kind::kRename) made.insert(LowerCase(edit.text));
    if (edit.kind == Edit::Kind::kAdd) made.insert(name);
  }
  return schema;
}

void RespellValues(const Recipe& recipe, FieldMapping& mapping) {
  FieldPath root;
  Respell({.columns = recipe.only_columns}, root, mapping);
}

bool MayChangeText(const Rewrite& rewrite) {
  if (rewrite.tidies) return true;
  const FieldMapping& mapping = rewrite.mapping;
  if (rewrite.text->dialect.IsJson()) {
    // An object need not hold a key, and their order means nothing.
    const auto as_stored = [](this const auto& self, FieldMapping& field) -> void {
      std::erase_if(field.children,
                    [](const FieldMapping& child) { return child.source == FieldMapping::kAdded; });
      std::ranges::sort(field.children, {}, &FieldMapping::source);
      for (FieldMapping& child : field.children) self(child);
    };
    FieldMapping sorted = mapping;
    as_stored(sorted);
    return Alters(sorted, rewrite.stored);
  }
  if (MovesOrConverts(mapping, rewrite.stored)) return true;
  const auto in_header = std::views::take(mapping.children, rewrite.text->names.size());
  return !std::ranges::equal(in_header, std::views::take(rewrite.stored.children, in_header.size()),
                             {}, &FieldMapping::name, &Field::name);
}

}  // namespace recolumn
