#include "engine/hive_ddl.h"

#include <algorithm>

#include "base/text.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

// Hive lets a number move to a higher rank. Other types have none, which is 0.
int RankOf(const Type& type) {
  if (type.kind == TypeKind::kInteger) return type.bits;
  if (type.kind == TypeKind::kDecimal) return 100;
  return type.kind == TypeKind::kFloating ? 100 + type.bits : 0;
}
}  // namespace

bool MetastoreAllows(const Type& from, const Type& to) {
  if (from.IsNested() || to.IsNested()) return LowerCase(TypeText(from)) == LowerCase(TypeText(to));
  if (from == to || from.kind == TypeKind::kVoid) return true;
  if (from.IsText()) return to.IsText() || to == Type::Floating(64);
  if (RankOf(from) > 0) return to.IsText() || RankOf(from) <= RankOf(to);
  return to.IsText() && (from.kind == TypeKind::kDate || from.kind == TypeKind::kTimestamp);
}

std::string_view HiveRefusal(const TableDefinition& table, const FieldMapping& mapping) {
  const std::vector<Field>& old = table.columns.children;
  if (table.format == FileFormat::kOrc) {
    if (mapping.children.size() < old.size()) return "drops no column of an ORC table";
    for (size_t i = 0; i < old.size(); ++i) {
      if (std::cmp_not_equal(mapping.children[i].source, i))
        return "moves no column of an ORC table";
    }
  }
  for (size_t i = 0; i < std::min(old.size(), mapping.children.size()); ++i) {
    if (!MetastoreAllows(old[i].type, MappedType(mapping.children[i])))
      return "finds the new types incompatible with the old, by position";
  }
  return {};
}

}  // namespace recolumn
