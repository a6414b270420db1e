#include "plan/rewrite.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cast/cast.h"
#include "format/text/fields.h"
#include "plan/stored_form.h"
#include "schema/hive_type.h"

namespace recolumn {
namespace {

void FillUnset(CastOptions& options, const CastOptions& earlier) {
  if (options.rounding == Rounding::kExact) options.rounding = earlier.rounding;
  options.null_if.insert(options.null_if.end(), earlier.null_if.begin(), earlier.null_if.end());
  options.null_on_invalid |= earlier.null_on_invalid;
  if (options.time_zone.empty()) options.time_zone = earlier.time_zone;
  if (options.date_format.empty()) options.date_format = earlier.date_format;
  if (options.decimal_mark == 0) options.decimal_mark = earlier.decimal_mark;
  if (options.epoch_unit == EpochUnit::kUnset) options.epoch_unit = earlier.epoch_unit;
}

bool Retypes(const Recipe& recipe, std::span<const FieldPath> names) {
  return std::ranges::any_of(recipe.edits, [&](const Edit& edit) {
    return edit.kind == Edit::Kind::kRetype && std::ranges::any_of(names, [&](const auto& name) {
             return std::ranges::equal(edit.path, name, EqualsIgnoringCase);
           });
  });
}

class RewriteSettler {
 public:
  RewriteSettler(const Recipe& recipe, std::span<const PastRun* const> replayed,
                 const FileShape& file)
      : recipe_(recipe),
        replayed_(replayed),
        file_(file),
        columns_(NameableColumns(recipe)),
        target_(file) {
    // A file in another format is new throughout.
    if (const FileFormat format = FormatAfter(recipe.edits).value_or(file.format);
        format != file.format)
      target_ = {.format = format};
  }

  Result<Rewrite> Settle(FieldMapping mapping) && {
    RC_TRY(SettleChildren(mapping, file_.schema, 0));
    rewrite_.stored = file_.schema;
    rewrite_.from = file_.format;
    rewrite_.to = target_.format;
    rewrite_.text = file_.text;
    rewrite_.writes_added = recipe_.writes_added;
    rewrite_.tidies =
        file_.text && recipe_.kind == Recipe::Kind::kRepair && recipe_.only_columns.empty();
    rewrite_.drops_undeclared = recipe_.drops_undeclared;
    rewrite_.mapping = std::move(mapping);
    return std::move(rewrite_);
  }

 private:
  Status SettleChildren(FieldMapping& parent, const Type& stored, size_t first_leaf) {
    if (parent.children.empty() && !stored.children.empty()) RC_TRY(GiveAField(parent));
    std::vector<size_t> leaves = {first_leaf};
    for (const Field& child : stored.children) {
      leaves.push_back(leaves.back() + CountLeaves(child.type));
    }
    for (FieldMapping& child : parent.children) {
      if (child.source == FieldMapping::kAdded) {
        SettleAdded(child);
        NoteReplacedLeaf(parent, stored, child.name, leaves);
        continue;
      }
      const Field& source = stored.children[child.source];
      old_path_.push_back(source.name);
      new_path_.push_back(child.name);
      RC_TRY(source.type.IsNested() ? SettleChildren(child, source.type, leaves[child.source])
                                    : SettleLeaf(child, leaves[child.source]));
      old_path_.pop_back();
      new_path_.pop_back();
    }
    return {};
  }

  // This file held only fields that are dropped, and Parquet has no empty struct.
  Status GiveAField(FieldMapping& parent) const {
    const Field* field = FindField(recipe_.columns_after, new_path_);
    const Type* declared = new_path_.empty() ? &recipe_.columns_after : nullptr;
    if (field != nullptr) declared = &field->type;
    if (declared == nullptr || declared->children.empty()) {
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot drop the last field of {}", PathText(new_path_)),
                  "drop the whole struct instead");
    }
    const Field& first = declared->children.front();
    parent.children.push_back(AddedMapping(first.name, DeclarableTypeOf(first.type)));
    return {};
  }

  // `repair` replaces a leaf only because statistics say that it is empty, and those may lie.
  void NoteReplacedLeaf(const FieldMapping& parent, const Type& stored, const std::string& name,
                        const std::vector<size_t>& leaves) {
    const auto index = FindChild(stored, name);
    if (recipe_.kind != Recipe::Kind::kRepair || !index ||
        std::ranges::contains(parent.children, int(*index), &FieldMapping::source)) {
      return;
    }
    if (HoldsOnlyNulls(leaves[*index]) && !stored.children[*index].type.IsNested()) {
      rewrite_.must_be_null.push_back(leaves[*index]);
    }
  }

  void SettleAdded(FieldMapping& field) const {
    if (!field.type.IsNested()) {
      field.type = AsStored(StoredFormOf(field.type, Type(), recipe_.timestamps, target_));
    }
    for (FieldMapping& child : field.children) SettleAdded(child);
  }

  bool HoldsOnlyNulls(size_t leaf) const {
    return std::ranges::binary_search(file_.null_leaves, static_cast<int>(leaf));
  }

  Result<CastOptions> Options() const {
    const std::vector<FieldPath> names = {old_path_, new_path_};
    RC_ASSIGN(CastOptions options, OptionsFor(recipe_.settings, columns_, names));
    for (const PastRun* run : replayed_) {
      if (!Retypes(run->recipe, names)) continue;
      RC_ASSIGN(const CastOptions earlier,
                OptionsFor(run->recipe.settings, NameableColumns(run->recipe), names));
      FillUnset(options, earlier);
    }
    return options;
  }

  // Text is parsed as the new type. Its old one counts only where it gave the text another meaning.
  static bool PassesOldType(const Type& old_type, const Type& target) {
    const auto is_time = [](const Type& type) {
      return type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp;
    };
    const auto is_bytes = [](const Type& type) {
      return type.IsText() || type.kind == TypeKind::kBinary;
    };
    if (is_bytes(old_type) || is_bytes(target) || old_type.kind == target.kind) return false;
    return is_time(old_type) != is_time(target) || old_type.kind == TypeKind::kBoolean ||
           target.kind == TypeKind::kBoolean;
  }

  Status SettleLeaf(FieldMapping& field, size_t leaf) {
    if (field.casts.empty()) return {};
    RC_ASSIGN(CastOptions options, Options());
    std::vector<Type> targets = std::exchange(field.casts, {});
    const bool converts = target_.format != file_.format;
    if (file_.text) {
      // To declare a floating-point type is to ask for the nearest number.
      const bool is_declared_float =
          field.type.kind == TypeKind::kFloating && targets == std::vector{field.type};
      if (is_declared_float && options.rounding == Rounding::kExact)
        options.rounding = Rounding::kHalfEven;
      if (PassesOldType(field.type, targets.front())) targets.insert(targets.begin(), field.type);
    }
    // ORC stores no other precision than nanoseconds, so a lower one is a step on the way.
    const Type& last = targets.back();
    if (target_.format == FileFormat::kOrc && last.kind == TypeKind::kTimestamp &&
        last.precision % 9 != 0)
      targets.push_back(Type::Timestamp());

    Type current = file_.text ? text_format::TypeAsRead(field.type) : field.type;
    for (const Type& target : targets) {
      const Type form =
          StoredFormOf(target, converts ? Type() : current, recipe_.timestamps, target_);
      if (form == current && options.null_if.empty() && !file_.text) continue;
      if (Status possible = CheckCast(current, form, options); !possible && !HoldsOnlyNulls(leaf)) {
        possible.error().what = fmt::format("{}: {}", PathText(old_path_), possible.error().what);
        return possible;
      }
      field.casts.push_back(form);
      current = form;
    }
    if (field.casts.empty()) return {};
    rewrite_.options[leaf] = std::move(options);
    // ORC counts from a moment in its writer's zone, and libraries disagree on zones before 1900.
    const bool is_wall_time = field.type.kind == TypeKind::kTimestamp && !field.type.is_instant;
    if (file_.format == FileFormat::kOrc && is_wall_time && !IsUtc(file_.writer_zone))
      field.type.calendar = Calendar::kHybridZoned;
    return {};
  }

  const Recipe& recipe_;
  std::span<const PastRun* const> replayed_;
  const FileShape& file_;
  std::vector<FieldPath> columns_;
  FileShape target_;
  FieldPath old_path_;
  FieldPath new_path_;
  Rewrite rewrite_;
};

}  // namespace

std::vector<FieldPath> NameableColumns(const Recipe& recipe) {
  std::vector<FieldPath> columns;
  for (const Type* schema : {&recipe.columns_before, &recipe.columns_after}) {
    for (Leaf& leaf : LeavesOf(*schema)) columns.push_back(std::move(leaf.path));
  }
  for (const Edit& edit : recipe.edits) columns.push_back(edit.path);
  return columns;
}

Result<Rewrite> SettleRewrite(const Recipe& recipe, std::span<const PastRun* const> replayed,
                              const FileShape& file, FieldMapping mapping) {
  return RewriteSettler(recipe, replayed, file).Settle(std::move(mapping));
}

}  // namespace recolumn
