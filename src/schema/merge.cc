#include "schema/merge.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "schema/hive_type.h"

namespace recolumn {
namespace {

Type Normalised(const Type& type) {
  return type.IsNested() ? Type::Of(type.kind) : HiveTypeOf(type).value_or(type);
}

// In a conflict the earlier kind is the more promising: more of the later ones convert to it.
ptrdiff_t RankOf(const Type& type) {
  using enum TypeKind;
  constexpr std::array kOrder = {kStruct,  kMap,  kArray,   kUnion,   kString,
                                 kVarchar, kChar, kBinary,  kUuid,    kTimestamp,
                                 kDate,    kTime, kDecimal, kInteger, kFloating};
  return std::ranges::find(kOrder, type.kind) - kOrder.begin();
}

int WholeDigits(const Type& number) {
  if (number.kind == TypeKind::kDecimal) return number.precision - number.scale;
  if (number.bits <= 16) return number.bits <= 8 ? 3 : 5;
  return number.bits <= 32 ? 10 : 19;
}

std::optional<Type> CommonDecimal(const Type& a, const Type& b) {
  const int scale = std::max(a.scale, b.scale);
  const int precision = std::max(WholeDigits(a), WholeDigits(b)) + scale;
  if (precision <= kMaxDecimalDigits) return Type::Decimal(precision, scale);
  Type wide = a.precision >= b.precision ? a : b;
  if (wide.precision <= kMaxDecimalDigits) return std::nullopt;
  wide.precision = precision;
  wide.scale = scale;
  return wide;
}

// Both are normalised, and `a` does not rank after `b`.
std::optional<Type> CommonOfRanked(const Type& a, const Type& b) {
  using enum TypeKind;
  if (a == b) return a;
  if (a.IsText() && b.kind == kBinary) return b;
  if (a.IsText() && b.IsText()) {
    return a.kind == kString ? a : Type{.kind = a.kind, .length = std::max(a.length, b.length)};
  }
  if (a.kind == kDecimal && (b.kind == kDecimal || b.kind == kInteger)) return CommonDecimal(a, b);
  if (a.kind == kInteger && b.kind == kFloating) {
    if (a.bits == 64) return std::nullopt;  // A double has only 53 bits for digits.
    return Type::Floating(std::max({a.bits * 2, b.bits, 32}));
  }
  if (a.kind != b.kind || a.kind == kOpaque) return std::nullopt;
  return a.bits + a.precision >= b.bits + b.precision ? a : b;
}

struct MergeNode;

// One type that a field has in some inputs. Of a nested type, only the kind.
struct Variant {
  Type type;
  std::vector<std::pair<size_t, size_t>> runs;  // Half-open ranges of the inputs with values.
  std::vector<MergeNode> children;
  std::unordered_map<std::string, std::vector<size_t>> by_lower_name;
};

struct MergeNode {
  std::string name;
  std::string comment;
  std::vector<Variant> variants;
};

// Adds one input to the tree of merged fields.
class InputWalker {
 public:
  InputWalker(size_t input, std::span<const int> null_leaves)
      : input_(input), null_leaves_(null_leaves) {}

  // Each returns whether any leaf holds a value.
  bool AddByName(const Type& parent, Variant& into) {
    const std::vector<size_t> places = PlaceChildren(parent, into);
    bool has_values = false;
    for (size_t i = 0; i < places.size(); ++i) {
      has_values |= Add(parent.children[i], into.children[places[i]]);
    }
    return has_values;
  }

  bool AddByPosition(const Type& parent, Variant& into) {
    bool has_values = false;
    for (size_t i = 0; i < std::min(parent.children.size(), into.children.size()); ++i) {
      has_values |= Add(parent.children[i], into.children[i]);
    }
    return has_values;
  }

 private:
  static std::vector<size_t> PlaceChildren(const Type& parent, Variant& into) {
    constexpr size_t kUnplaced = -1;
    const size_t count = parent.children.size();
    std::vector<size_t> places(count, kUnplaced);
    std::vector<bool> taken(into.children.size() + count);
    const auto take = [&](size_t child, size_t place) {
      places[child] = place;
      taken[place] = true;
    };
    // Exact spellings choose first, so that "val" and "VAL" each find their own.
    for (size_t i = 0; i < count; ++i) {
      const std::string& name = parent.children[i].name;
      const auto fits = [&](size_t at) { return !taken[at] && into.children[at].name == name; };
      if (i < into.children.size() && fits(i)) {
        take(i, i);
        continue;
      }
      const auto& alike = into.by_lower_name[LowerCase(name)];
      if (const auto at = std::ranges::find_if(alike, fits); at != alike.end()) take(i, *at);
    }
    bool has_twins = false;
    for (size_t i = 0; i < count; ++i) {
      if (places[i] != kUnplaced) continue;
      auto& alike = into.by_lower_name[LowerCase(parent.children[i].name)];
      const auto free = std::ranges::find_if(alike, [&](size_t at) { return !taken[at]; });
      if (free != alike.end()) {
        take(i, *free);
        continue;
      }
      has_twins |= !alike.empty();
      take(i, into.children.size());
      alike.push_back(into.children.size());
      into.children.push_back({parent.children[i].name});
    }
    // Twins can be told apart only by the spellings of the input that holds both.
    for (size_t i = 0; has_twins && i < count; ++i) {
      const std::string& name = parent.children[i].name;
      if (into.by_lower_name[LowerCase(name)].size() > 1) into.children[places[i]].name = name;
    }
    return places;
  }

  bool Add(const Field& field, MergeNode& node) {
    if (node.comment.empty()) node.comment = field.comment;
    const bool is_null_leaf =
        !field.type.IsNested() && std::ranges::binary_search(null_leaves_, next_leaf_++);
    if (field.type.kind == TypeKind::kVoid) return false;

    Type type = Normalised(field.type);
    const auto known = std::ranges::find(node.variants, type, &Variant::type);
    Variant& variant =
        known != node.variants.end() ? *known : node.variants.emplace_back(std::move(type));
    bool has_values = !is_null_leaf;
    if (field.type.IsNested()) has_values = AddByName(field.type, variant);
    if (!has_values) return false;
    if (variant.runs.empty() || variant.runs.back().second != input_) {
      variant.runs.emplace_back(input_, input_);
    }
    ++variant.runs.back().second;
    return true;
  }

  size_t input_;
  std::span<const int> null_leaves_;
  int next_leaf_ = 0;
};

class Settler {
 public:
  MergedSchema Settle(const Variant& root) {
    Type schema = TypeOf(root);
    return {std::move(schema), std::move(conflicts_)};
  }

 private:
  Type TypeOf(const Variant& variant) {
    Type type = variant.type;
    for (const MergeNode& child : variant.children) {
      path_.push_back(child.name);
      type.children.push_back({child.name, SettleField(child), child.comment});
      path_.pop_back();
    }
    return type;
  }

  Type SettleField(const MergeNode& node) {
    const auto holds_values = [](const Variant& variant) { return !variant.runs.empty(); };
    const bool any_values = std::ranges::any_of(node.variants, holds_values);
    std::vector<const Variant*> sides;
    for (const Variant& variant : node.variants) {
      if (!any_values || holds_values(variant)) sides.push_back(&variant);
    }
    if (sides.empty()) return {};
    std::ranges::stable_sort(sides, {}, [](const Variant* side) {
      return std::pair(RankOf(side->type), -(side->type.precision - side->type.scale));
    });

    Type merged = TypeOf(*sides.front());
    bool agreed = true;
    for (const Variant* side : std::span(sides).subspan(1)) {
      const auto common = CommonLeafType(merged, side->type);
      if (common) merged = *common;
      agreed &= common.has_value();
    }
    if (!agreed && any_values) RecordConflict(sides);
    return merged;
  }

  void RecordConflict(const std::vector<const Variant*>& sides) {
    MergeConflict& conflict = conflicts_.emplace_back(path_);
    for (const Variant* variant : sides) {
      MergeConflict::Side& side = conflict.sides.emplace_back(Settler().Settle(*variant).schema);
      for (const auto& [first, end] : variant->runs) {
        for (size_t input = first; input < end; ++input) side.inputs.push_back(input);
      }
      std::ranges::sort(side.inputs);
    }
  }

  FieldPath path_;
  std::vector<MergeConflict> conflicts_;
};

bool IsPlaceholder(const Field& column) {
  constexpr std::string_view kPrefix = "_col";
  return column.name.starts_with(kPrefix) && column.name.size() > kPrefix.size() &&
         column.name.find_first_not_of("0123456789", kPrefix.size()) == std::string::npos;
}

}  // namespace

std::optional<Type> CommonLeafType(const Type& a, const Type& b) {
  if (a.IsNested() || b.IsNested()) return std::nullopt;
  Type first = Normalised(a);
  Type second = Normalised(b);
  if (first.kind == TypeKind::kVoid) return second;
  if (second.kind == TypeKind::kVoid) return first;
  if (RankOf(second) < RankOf(first)) std::swap(first, second);
  return CommonOfRanked(first, second);
}

bool HasPlaceholderNames(const Type& schema) {
  const auto is_orc = [](const Leaf& leaf) { return leaf.type->physical == Physical::kNone; };
  return !schema.children.empty() && std::ranges::all_of(schema.children, IsPlaceholder) &&
         std::ranges::all_of(LeavesOf(schema), is_orc);
}

MergedSchema MergeSchemas(std::span<const MergeInput> inputs) {
  Variant root{Type::Struct({})};
  std::vector<size_t> unnamed;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (HasPlaceholderNames(*inputs[i].schema)) {
      unnamed.push_back(i);
    } else {
      InputWalker(i, inputs[i].null_leaves).AddByName(*inputs[i].schema, root);
    }
  }
  const bool has_names = !root.children.empty();
  for (const size_t i : unnamed) {
    const auto& columns = inputs[i].schema->children;
    while (!has_names && root.children.size() < columns.size()) {
      root.children.push_back({columns[root.children.size()].name});
    }
    InputWalker(i, inputs[i].null_leaves).AddByPosition(*inputs[i].schema, root);
  }
  return Settler().Settle(root);
}

Type NamePlaceholders(Type schema, const Type& columns) {
  if (!HasPlaceholderNames(schema)) return schema;
  for (auto [stored, declared] : std::views::zip(schema.children, columns.children))
    stored.name = declared.name;
  return schema;
}

}  // namespace recolumn
