// From edits back to the words of changes.
#include <fmt/format.h>

#include <algorithm>

#include "schema/change.h"
#include "schema/field_lookup.h"
#include "schema/hive_type.h"
#include "schema/mapping.h"
#include "schema/sql_lexer.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

std::string PlaceText(const Edit& edit) {
  return edit.after.empty() ? "FIRST" : "AFTER " + NameText(edit.after.front());
}

// Empty where nothing leads back, as from a join, or where `schema` never showed the field.
std::optional<Edit> Inverse(const Type& schema, const Edit& edit) {
  if (edit.kind == Edit::Kind::kAdd) return Edit{.kind = Edit::Kind::kDrop, .path = edit.path};
  const Field* field = FindField(schema, edit.path);
  if (field == nullptr || edit.joins || (edit.exact && TypeAt(schema, edit.path) == nullptr)) {
    return std::nullopt;
  }
  Edit inverse{.kind = edit.kind, .path = edit.path, .text = field->comment};
  const Field* parent = FindField(schema, {edit.path.begin(), edit.path.end() - 1});
  const auto& siblings = parent != nullptr ? parent->type.children : schema.children;
  if (field != siblings.data()) inverse.after = {(field - 1)->name};

  if (edit.kind == Edit::Kind::kRename) {
    inverse.path.back() = edit.text;
    inverse.text = field->name;
  } else if (edit.kind == Edit::Kind::kDrop) {
    inverse.kind = Edit::Kind::kAdd;
    inverse.type = DeclarableTypeOf(field->type);
  } else if (edit.kind == Edit::Kind::kRetype) {
    const auto type = HiveTypeOf(field->type);
    if (!type || type->kind == TypeKind::kVoid || field->type == edit.type) return std::nullopt;
    inverse.type = field->type.kind == TypeKind::kTimestamp ? field->type : *type;
  }
  return inverse;
}

}  // namespace

std::string ChangeText(const Edit& edit) {
  const std::string path = PathText(edit.path);
  switch (edit.kind) {
    case Edit::Kind::kRename:
      return fmt::format("RENAME COLUMN {} TO {}", path, NameText(edit.text));
    case Edit::Kind::kRetype:
      return fmt::format("ALTER COLUMN {} TYPE {}", path, TypeText(edit.type));
    case Edit::Kind::kAdd:
      return fmt::format("ADD COLUMN {} {}{} {}", path, TypeText(edit.type),
                         edit.text.empty() ? "" : " COMMENT " + SqlLiteral(edit.text),
                         PlaceText(edit));
    case Edit::Kind::kDrop:
      return "DROP COLUMN " + path;
    case Edit::Kind::kMove:
      return fmt::format("ALTER COLUMN {} {}", path, PlaceText(edit));
    case Edit::Kind::kComment:
      return fmt::format("ALTER COLUMN {} COMMENT {}", path, SqlLiteral(edit.text));
    case Edit::Kind::kFormat:
      return "SET FILEFORMAT " + edit.text;
  }
  return {};
}

std::optional<FileFormat> FormatAfter(std::span<const Edit> edits) {
  const auto found = std::ranges::find(edits, Edit::Kind::kFormat, &Edit::kind);
  return found == edits.end() ? std::nullopt : std::optional(FormatNamed(found->text));
}

std::vector<std::string> ReverseChanges(const Type& schema, std::span<const Edit> edits) {
  std::vector<std::string> changes;
  Type current = schema;
  for (const Edit& edit : edits) {
    const Field* field = FindField(current, edit.path);
    if (edit.kind == Edit::Kind::kRetype && field != nullptr && field->type == edit.type) continue;
    const auto mapping = ApplyEditsToTable(current, {&edit, 1});
    if (!mapping) continue;
    if (const auto inverse = Inverse(current, edit)) changes.push_back(ChangeText(*inverse));
    current = MappedType(*mapping);
  }
  std::ranges::reverse(changes);
  return changes;
}

}  // namespace recolumn
