#include "check/alignment.h"

#include <algorithm>

#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/name_index.h"

namespace recolumn::check {
namespace {

class Aligner {
 public:
  explicit Aligner(std::span<const int> null_leaves) : null_leaves_(null_leaves) {}

  void AlignChildren(const Type& declared, const Type& stored, size_t leaf, bool by_position) {
    std::vector<size_t> first_leaves = {leaf};
    for (const Field& child : stored.children) {
      first_leaves.push_back(first_leaves.back() + CountLeaves(child.type));
    }
    const auto only_nulls = [&](size_t i) { return AllNull(first_leaves[i], first_leaves[i + 1]); };

    std::vector<bool> paired(stored.children.size());
    // Made only when needed: most files have the table's names in the table's order.
    std::optional<NameIndex> stored_names;
    std::optional<NameIndex> declared_names;
    const auto place_of = [&](const std::string& name, size_t i) -> std::optional<size_t> {
      if (i < stored.children.size() && (by_position || stored.children[i].name == name)) return i;
      if (by_position) return std::nullopt;
      if (!stored_names) stored_names.emplace(stored.children);
      return stored_names->Find(name);
    };
    for (size_t i = 0; i < declared.children.size(); ++i) {
      const Field& field = declared.children[i];
      path_.push_back(field.name);
      if (const auto place = place_of(field.name, i)) {
        paired[*place] = true;
        AlignField(field.type, stored.children[*place].type, first_leaves[*place],
                   only_nulls(*place));
      } else {
        result_.missing.push_back({path_, &field.type, i, true});
      }
      path_.pop_back();
    }
    for (size_t i = 0; i < stored.children.size(); ++i) {
      const Field& field = stored.children[i];
      if (paired[i]) continue;
      if (!declared_names) declared_names.emplace(declared.children);
      if (declared_names->Find(field.name)) continue;
      result_.extra.push_back({path_, &field.type, i, only_nulls(i)});
      result_.extra.back().path.push_back(field.name);
    }
  }

  Alignment Take() { return std::move(result_); }

 private:
  void AlignField(const Type& declared, const Type& stored, size_t leaf, bool only_nulls) {
    if (declared.IsNested() && declared.kind == stored.kind) {
      AlignChildren(declared, stored, leaf, declared.kind != TypeKind::kStruct);
    } else {
      result_.pairs.push_back(
          {path_, &declared, &stored, leaf, only_nulls || stored.kind == TypeKind::kVoid});
    }
  }

  bool AllNull(size_t first, size_t end) const {
    const auto place = [&](size_t leaf) {
      return std::ranges::lower_bound(null_leaves_, static_cast<int>(leaf));
    };
    return static_cast<size_t>(place(end) - place(first)) == end - first;
  }

  std::span<const int> null_leaves_;
  FieldPath path_;
  Alignment result_;
};

}  // namespace

Alignment Align(const Type& declared, const Type& stored, std::span<const int> null_leaves) {
  Aligner aligner(null_leaves);
  aligner.AlignChildren(declared, stored, 0, HasPlaceholderNames(stored));
  return aligner.Take();
}

bool Drifts(const Type& stored, const Type& declared) {
  if (stored.kind == TypeKind::kString && declared.IsText()) return false;
  const auto natural = HiveTypeOf(stored);
  return !natural || natural != HiveTypeOf(declared);
}

}  // namespace recolumn::check
