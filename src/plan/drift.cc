#include "plan/drift.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "schema/hive_type.h"
#include "schema/name_index.h"
#include "schema/type_text.h"
#include "table/selection.h"

namespace recolumn {
namespace {

bool Drifts(const Type& stored, const Type& declared, bool may_change_text) {
  if (stored.IsText() && declared.IsText()) {
    if (stored.kind != TypeKind::kString) return HiveTypeOf(stored) != HiveTypeOf(declared);
    // Parquet has no lengths, so a rewrite helps only where it may cut or null what is too long.
    return declared.kind != TypeKind::kString && may_change_text;
  }
  const bool is_plain_nanos = stored.kind == TypeKind::kTimestamp && stored.precision == 9 &&
                              stored.physical == Physical::kInt64;
  return stored.is_unsigned || is_plain_nanos || HiveTypeOf(stored) != HiveTypeOf(declared);
}

class DriftMender {
 public:
  DriftMender(const Recipe& recipe, const FileShape& file)
      : file_(file),
        selection_{.columns = recipe.only_columns},
        may_change_text_(FormatAfter(recipe.edits) == FileFormat::kOrc ||
                         std::ranges::any_of(recipe.settings, [](const CastSetting& setting) {
                           return setting.name == "on-invalid" || setting.name == "null-if";
                         })) {}

  Status MendChildren(FieldMapping& parent, const Type& stored, size_t first_leaf,
                      const Type& declared) {
    std::vector<size_t> leaves = {first_leaf};
    for (const Field& child : stored.children) {
      leaves.push_back(leaves.back() + CountLeaves(child.type));
    }
    const NameIndex names(declared.children);
    for (FieldMapping& child : parent.children) {
      const auto index = names.Find(child.name);
      if (!index || child.source == FieldMapping::kAdded) continue;
      const Field& wanted = declared.children[*index];
      // Of two names that differ only in letter case, the declared spelling is the column.
      if (wanted.name != child.name &&
          std::ranges::contains(parent.children, wanted.name, &FieldMapping::name)) {
        continue;
      }
      path_.push_back(wanted.name);
      if (selection_.Selects(path_) && wanted.type.kind != TypeKind::kVoid) {
        RC_TRY(Mend(child, stored.children[child.source].type, leaves[child.source], wanted.type));
      }
      path_.pop_back();
    }
    return {};
  }

 private:
  Status Mend(FieldMapping& field, const Type& stored, size_t first_leaf, const Type& declared) {
    if (!stored.IsNested() && !declared.IsNested()) {
      if (Drifts(field.final_type(), declared, may_change_text_)) field.casts.push_back(declared);
      return {};
    }
    if (stored.kind == declared.kind) return MendChildren(field, stored, first_leaf, declared);
    // Below a list or a struct, an empty one cannot be told from NULL by statistics.
    const bool only_nulls =
        !stored.IsNested() && (stored.kind == TypeKind::kVoid ||
                               std::ranges::binary_search(file_.null_leaves, int(first_leaf)));
    if (!only_nulls) {
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot convert {} from {} to {}", PathText(path_), TypeText(stored),
                              TypeText(declared)),
                  "write that file again, or set it aside with --quarantine");
    }
    field = AddedMapping(field.name, declared);
    return {};
  }

  const FileShape& file_;
  Selection selection_;
  bool may_change_text_;
  FieldPath path_;
};

}  // namespace

Status MendDrift(const Recipe& recipe, const FileShape& file, FieldMapping& mapping) {
  return DriftMender(recipe, file).MendChildren(mapping, file.schema, 0, recipe.columns_after);
}

}  // namespace recolumn
