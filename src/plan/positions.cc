#include "plan/positions.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "schema/hive_type.h"

namespace recolumn {
namespace {

void AlignChildren(const Type& declared, bool is_deep, bool is_followed, FieldMapping& parent) {
  std::vector<FieldMapping> rest = std::exchange(parent.children, {});
  size_t needed = 0;
  for (const Field& field : declared.children) {
    auto own = std::ranges::find(rest, field.name, &FieldMapping::name);
    if (own == rest.end())
      own = std::ranges::find_if(rest, [&](const FieldMapping& child) {
        return EqualsIgnoringCase(child.name, field.name);
      });
    if (own == rest.end()) {
      parent.children.push_back(AddedMapping(field.name, DeclarableTypeOf(field.type)));
      continue;
    }
    if (is_deep && own->type.kind == field.type.kind)
      AlignChildren(field.type, is_deep, false, *own);
    parent.children.push_back(std::move(*own));
    rest.erase(own);
    needed = parent.children.size();
  }
  if (rest.empty() && !is_followed) parent.children.resize(needed);
  parent.children.append_range(rest);
}
}  // namespace

std::optional<std::pair<std::string, std::string>> FindStandIn(const Recipe& recipe,
                                                               const Type& stored,
                                                               const FieldMapping& mapping) {
  const std::vector<Field>& declared = recipe.columns_before.children;
  for (const FieldMapping& child : mapping.children) {
    if (child.source == FieldMapping::kAdded ||
        std::cmp_greater_equal(child.source, declared.size()))
      continue;
    const std::string& name = declared[child.source].name;
    if (!FindChild(recipe.columns_after, child.name) && !FindChild(stored, name))
      return std::pair(child.name, name);
  }
  return std::nullopt;
}

void AlignByPosition(const Type& declared, const FileShape& file, FieldMapping& mapping) {
  // Lines may go on beyond the fields that have a name.
  const bool is_followed = file.text && file.text->usual_fields > file.schema.children.size();
  AlignChildren(declared, file.text.has_value(), is_followed, mapping);
}

void LowerNames(const Type& stored, bool all, FieldMapping& mapping) {
  for (FieldMapping& child : mapping.children) {
    const Field* source =
        child.source == FieldMapping::kAdded ? nullptr : &stored.children[child.source];
    std::string lower = LowerCase(child.name);
    if ((all || source == nullptr || source->name != child.name) &&
        !std::ranges::contains(mapping.children, lower, &FieldMapping::name)) {
      child.name = std::move(lower);
    }
    LowerNames(source != nullptr ? source->type : Type(), all, child);
  }
}

bool ShiftsColumns(const Recipe& recipe) {
  const auto shifts = [](this const auto& self, const FieldMapping& parent) -> bool {
    return std::ranges::any_of(parent.children, [&](const FieldMapping& child) {
      return child.source != FieldMapping::kAdded &&
             (child.source != &child - parent.children.data() || self(child));
    });
  };
  return ApplyEditsToTable(recipe.columns_before, recipe.edits).transform(shifts).value_or(true);
}

}  // namespace recolumn
