#include "schema/new_fields.h"

#include "schema/hive_type.h"
#include "schema/name_index.h"

namespace recolumn {
namespace {

void Compare(const Type& declared, const Type& found, bool by_position, FieldPath& path,
             NewFields& result) {
  if (declared.kind != found.kind || !declared.IsNested() || declared.kind == TypeKind::kUnion) {
    if (HiveTypeOf(declared) != found) result.differences.push_back({path, declared, found});
    return;
  }
  std::vector<std::string> after;
  if (!by_position && !declared.children.empty()) after = {declared.children.back().name};
  const NameIndex names(declared.children);
  for (const Field& field : found.children) {
    const auto index = names.Find(field.name);
    path.push_back(index ? declared.children[*index].name : field.name);
    if (index) {
      Compare(declared.children[*index].type, field.type, by_position, path, result);
    } else {
      result.edits.push_back(
          {.kind = Edit::Kind::kAdd, .path = path, .type = field.type, .after = after});
    }
    if (!index || by_position) after = {path.back()};
    path.pop_back();
  }
}

}  // namespace

NewFields FindNewFields(const TableDefinition& table, const Type& found) {
  NewFields result;
  FieldPath path;
  Compare(table.columns, found, table.format == FileFormat::kOrc, path, result);
  return result;
}

}  // namespace recolumn
