#include "schema/change_ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "schema/field_lookup.h"
#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/type_syntax.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

using Fields = std::vector<Field>;

bool HasName(std::span<const std::string> names, const std::string& name) {
  return std::ranges::any_of(names, [&](const auto& own) { return EqualsIgnoringCase(own, name); });
}

Fields::iterator Named(Fields& fields, const std::string& name) {
  return std::ranges::find(fields, name, &Field::name);
}

// The field other than `self` that has this name in any letter case.
Fields::iterator OtherNamed(Fields& fields, Fields::iterator self, const std::string& name) {
  return std::ranges::find_if(fields, [&](const Field& field) {
    return &field != &*self && EqualsIgnoringCase(field.name, name);
  });
}

// The field and its siblings, by the rule of ApplyEdits. Null if `root` lacks it.
std::pair<Fields*, Fields::iterator> Locate(Type& root, const ChangeTarget& target) {
  std::pair<Fields*, Fields::iterator> found;
  Type* parent = &root;
  for (const std::string& name : target.path) {
    const auto index = FindChild(*parent, name);
    if (!index || (target.exact && parent->children[*index].name != name)) return {};
    found = {&parent->children, parent->children.begin() + *index};
    parent = &found.second->type;
  }
  return found;
}

std::vector<std::string> NamesBefore(const Fields& fields, size_t position) {
  std::vector<std::string> names;
  while (position > 0) names.push_back(fields[--position].name);
  return names;
}

void GainNames(Type& kept, const Type& other) {
  if (kept.kind != other.kind) return;
  for (const Field& child : other.children) {
    if (const auto own = FindChild(kept, child.name)) {
      GainNames(kept.children[*own].type, child.type);
    } else {
      kept.children.push_back(child);
    }
  }
}

// `depth` is that of the field that is to have the type.
Status CheckNewType(const Type& type, size_t depth, const FieldPath& path) {
  const bool unwritable = type.kind == TypeKind::kVoid || type.kind == TypeKind::kUnion ||
                          (type.IsNested() && type.children.empty());
  if (unwritable) {
    return Fail(ErrorKind::kUsage, fmt::format("{} cannot be given a type with {} in it",
                                               PathText(path), TypeText(type)));
  }
  if (depth > kMaxNesting) {
    return Fail(ErrorKind::kUsage,
                fmt::format("{} would nest more than {} deep", path.front(), kMaxNesting));
  }
  for (const Field& child : type.children) RC_TRY(CheckNewType(child.type, depth + 1, path));
  return {};
}

}  // namespace

ChangeTarget ChangeTarget::Child(const std::string& name) const {
  ChangeTarget child = *this;
  child.path.push_back(name);
  return child;
}

ChangeTarget ChangeTarget::Parent() const {
  ChangeTarget parent = *this;
  parent.path.pop_back();
  return parent;
}

ChangeLedger::ChangeLedger(const ChangeScope& scope)
    : scope_(scope),
      stored_(scope.stored),
      bucket_columns_(scope.bucket_columns),
      result_{.schema = scope.schema} {}

const Type& ChangeLedger::TypeOf(const ChangeTarget& target) const {
  return *TypeAt(target.is_declared ? schema() : stored_, target.path);
}

Result<ChangeTarget> ChangeLedger::Rename(const ChangeTarget& target, const std::string& name) {
  RC_TRY(RequireStructField(target, "rename"));
  if (name == target.path.back()) {
    if (target.exact) return target;
    Record(target, {.kind = Edit::Kind::kRename, .text = name}, "spelled so in every file");
    return target;
  }
  ChangeTarget renamed = target.Parent().Child(name);
  RC_TRY(RefuseIfPartitionKey(renamed.path));
  if (!EqualsIgnoringCase(name, target.path.back())) RC_TRY(RefuseIfHidden(target.Parent(), name));

  const auto [siblings, self] = Locate(target.is_declared ? result_.schema : stored_, target);
  bool joins = false;
  if (target.is_declared) {
    const auto other = OtherNamed(*siblings, self, name);
    joins = other != siblings->end();
    if (joins) renamed.path.back() = other->name;
  } else if (const auto declared = LookUpField(schema(), renamed.path);
             declared && declared->size() == renamed.path.size()) {
    joins = true;
    renamed = {*declared};
  }
  if (joins) {
    RC_TRY(RefuseIfBucketed(target, "join"));
    RC_TRY(RefuseIfBucketed(renamed, "join"));
    if (target.is_declared) RC_TRY(RefuseIfInMapKey(target, "join"));
    RC_TRY(JoinTypes(*TypeAt(result_.schema, renamed.path), self->type, renamed,
                     /*keeps_type=*/!target.is_declared));
    if (target.is_declared) siblings->erase(self);
  } else if (target.is_declared) {
    self->name = name;
  }
  MoveUnsettled(target.path, &renamed.path);
  const std::string& spelled = renamed.path.back();
  RenameStored(target, spelled);
  for (std::string& column : bucket_columns_) {
    if (target.path.size() == 1 && EqualsIgnoringCase(column, target.path[0])) column = spelled;
  }
  Record(target, {.kind = Edit::Kind::kRename, .text = spelled, .joins = joins},
         fmt::format("{} {}", joins ? "joined with" : "renamed to", NameText(spelled)));
  renamed.exact = PassesTwins(stored_, renamed.path);
  return renamed;
}

void ChangeLedger::RenameStored(const ChangeTarget& target, const std::string& name) {
  const auto [siblings, self] = Locate(stored_, target);
  if (siblings == nullptr) return;
  const auto other = OtherNamed(*siblings, self, name);
  if (other == siblings->end()) {
    self->name = name;
    return;
  }
  GainNames(other->type, self->type);
  siblings->erase(self);
}

Status ChangeLedger::JoinTypes(Type& kept, const Type& other, const ChangeTarget& target,
                               bool keeps_type) {
  if (other.kind == TypeKind::kVoid || (!kept.IsNested() && kept == other)) return {};
  if (kept.kind == TypeKind::kVoid) {
    kept = other;
    return {};
  }
  const std::string types = fmt::format("{} and {}", TypeText(kept), TypeText(other));
  if (!kept.IsNested() && !other.IsNested()) {
    const auto common = keeps_type ? kept : CommonLeafType(kept, other);
    AddUnsettled(target.path, {common.and_then(HiveTypeOf), types});
    return {};
  }
  if (kept.kind != other.kind) {
    return Fail(ErrorKind::kRefused,
                fmt::format("cannot join {} in {}", types, PathText(target.path)),
                "choose another name");
  }
  for (const Field& child : other.children) {
    if (const auto index = FindChild(kept, child.name)) {
      Field& own = kept.children[*index];
      RC_TRY(JoinTypes(own.type, child.type, target.Child(own.name), keeps_type));
    } else if (!keeps_type) {
      kept.children.push_back(child);
    }
  }
  return {};
}

Status ChangeLedger::Retype(const ChangeTarget& target, const Type& type, bool announce) {
  Type& current = *TypeAt(result_.schema, target.path);
  const bool stays = current == type;
  if (stays && (type.kind == TypeKind::kVoid || !RefuseIfBucketed(target, "retype"))) return {};
  RC_TRY(CheckNewType(type, target.path.size(), target.path));
  RC_TRY(RefuseIfBucketed(target, "retype"));
  // The values of a plain key are compared as they are converted; those of a struct are not.
  if (!stays && CommonLeafType(current, type) != type) {
    RC_TRY(RefuseIfInMapKey(target.Parent(), "narrow a field of"));
  }
  std::string summary = fmt::format("{} -> {}", TypeText(current), TypeText(type));
  if (stays) summary = announce ? fmt::format("{} in every file", TypeText(type)) : "";
  current = type;
  unsettled_.erase(target.path);
  Record(target, {.kind = Edit::Kind::kRetype, .type = type}, std::move(summary));
  return {};
}

Status ChangeLedger::Add(const ChangeTarget& parent, const Field& field, size_t position) {
  const ChangeTarget target = parent.Child(field.name);
  RC_TRY(RequireStructField(target, "add"));
  RC_TRY(RefuseIfPartitionKey(target.path));
  RC_TRY(RefuseIfHidden(parent, field.name));
  RC_TRY(CheckNewType(field.type, target.path.size(), target.path));
  Fields& siblings = TypeAt(result_.schema, parent.path)->children;
  siblings.insert(siblings.begin() + position, field);
  Record(target,
         {.kind = Edit::Kind::kAdd,
          .text = field.comment,
          .type = field.type,
          .after = NamesBefore(siblings, position)},
         fmt::format("added as {}", TypeText(field.type)));
  return {};
}

Status ChangeLedger::Drop(const ChangeTarget& target) {
  RC_TRY(RequireStructField(target, "drop"));
  RC_TRY(RefuseIfInMapKey(target, "drop"));
  if (target.is_declared) {
    RC_TRY(RefuseIfBucketed(target, "drop"));
    const auto [siblings, self] = Locate(result_.schema, target);
    if (siblings->size() == 1) {
      const bool is_column = target.path.size() == 1;
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot drop {}: it is the last {}", PathText(target.path),
                              is_column ? "column" : "field of its struct"),
                  is_column ? "add another column first" : "drop the whole struct instead");
    }
    siblings->erase(self);
  }
  if (const auto [siblings, self] = Locate(stored_, target); siblings) siblings->erase(self);
  MoveUnsettled(target.path, nullptr);
  Record(target, {.kind = Edit::Kind::kDrop},
         target.is_declared ? "dropped" : "dropped from the files");
  return {};
}

Status ChangeLedger::Move(const ChangeTarget& target, size_t position) {
  RC_TRY(RequireStructField(target, "move"));
  Fields& siblings = TypeAt(result_.schema, target.Parent().path)->children;
  const auto self = Named(siblings, target.path.back());
  Field field = std::move(*self);
  siblings.erase(self);
  siblings.insert(siblings.begin() + position, std::move(field));
  Record(target, {.kind = Edit::Kind::kMove, .after = NamesBefore(siblings, position)},
         position == 0 ? "moved first" : "moved after " + NameText(siblings[position - 1].name));
  return {};
}

Status ChangeLedger::Comment(const ChangeTarget& target, const std::string& comment) {
  RC_TRY(RequireStructField(target, "comment on"));
  Field& field = *Locate(result_.schema, target).second;
  if (field.comment == comment) return {};
  field.comment = comment;
  Record(target, {.kind = Edit::Kind::kComment, .text = comment},
         comment.empty() ? "comment removed" : fmt::format("comment \"{}\"", comment));
  return {};
}

Result<ResolvedChanges> ChangeLedger::Finish() && {
  // This waits for the last change, so that values never pass through a type that the user did not
  // ask for on their way to one that they did.
  while (!unsettled_.empty()) {
    const auto node = unsettled_.extract(unsettled_.begin());
    const Unsettled& leaf = node.mapped();
    if (!leaf.common) {
      const std::string path = PathText(node.key());
      return Fail(
          ErrorKind::kRefused,
          fmt::format("the rename would leave {} as both {}", path, leaf.types),
          fmt::format("choose one with a further change, \"ALTER COLUMN {} TYPE ...\"", path));
    }
    RC_TRY(Retype({node.key()}, *leaf.common, /*announce=*/true));
  }
  return std::move(result_);
}

Status ChangeLedger::RefuseIfPartitionKey(const FieldPath& path) const {
  if (path.size() != 1 || !HasName(scope_.partition_keys, path[0])) return {};
  return Fail(ErrorKind::kRefused,
              fmt::format("{} is a partition key: its name and values are in the folder names, "
                          "which alter does not change",
                          PathText(path)),
              "leave it out of the changes, and give new columns other names");
}

Status ChangeLedger::RequireStructField(const ChangeTarget& target, std::string_view verb) const {
  const ChangeTarget parent = target.Parent();
  const Type& type = TypeOf(parent);
  if (type.kind == TypeKind::kStruct) return {};
  return Fail(ErrorKind::kUsage,
              fmt::format("cannot {} {}: {} is {}, not a struct", verb, PathText(target.path),
                          PathText(parent.path), TypeText(type)));
}

Status ChangeLedger::RefuseIfHidden(const ChangeTarget& parent, const std::string& name) const {
  const FieldPath path = parent.Child(name).path;
  if (FindField(stored_, path) == nullptr || FindField(schema(), path) != nullptr) return {};
  const std::string table = ShellWord(scope_.table);
  return Fail(
      ErrorKind::kRefused,
      fmt::format("the files still hold a column {} that the table hides, and this change would "
                  "bring its values back",
                  PathText(path)),
      fmt::format("show it with recolumn crawl {0} --into {0}, or remove it first with {1}", table,
                  ShellWord("DROP COLUMN " + PathText(path))));
}

Status ChangeLedger::RefuseIfBucketed(const ChangeTarget& target, std::string_view verb) const {
  if (!target.is_declared || !HasName(bucket_columns_, target.path.front())) return {};
  return Fail(ErrorKind::kRefused,
              fmt::format("cannot {} {}: it is a bucket column, and queries would look for its "
                          "rows in the wrong files",
                          verb, PathText(target.path)),
              "remove CLUSTERED BY from the table's definition first");
}

Status ChangeLedger::RefuseIfInMapKey(const ChangeTarget& target, std::string_view verb) const {
  const Type* parent = target.is_declared ? &schema() : &stored_;
  for (const std::string& name : target.path) {
    if (parent->kind == TypeKind::kMap && name == "key") {
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot {} {}: keys of that map could become equal", verb,
                              PathText(target.path)));
    }
    parent = TypeAt(*parent, {name});
  }
  return {};
}

void ChangeLedger::AddUnsettled(const FieldPath& path, const Unsettled& leaf) {
  const auto [entry, is_new] = unsettled_.try_emplace(path, leaf);
  Unsettled& known = entry->second;
  if (is_new || !known.common) return;
  if (!leaf.common) {
    known = leaf;
    return;
  }
  known = {CommonLeafType(*known.common, *leaf.common),
           fmt::format("{} and {}", TypeText(*known.common), TypeText(*leaf.common))};
}

// The schema has the field at `to` already. Without that, the field was dropped.
void ChangeLedger::MoveUnsettled(const FieldPath& from, const FieldPath* to) {
  for (const auto& [path, leaf] : std::exchange(unsettled_, {})) {
    if (std::ranges::mismatch(from, path).in1 != from.end()) {
      AddUnsettled(path, leaf);
    } else if (to != nullptr) {
      FieldPath moved = *to;
      moved.insert(moved.end(), path.begin() + from.size(), path.end());
      // A struct that it joined may spell the fields in another letter case.
      AddUnsettled(LookUpField(schema(), moved).value_or(moved), leaf);
    }
  }
}

void ChangeLedger::Record(const ChangeTarget& target, Edit edit, std::string summary) {
  edit.path = target.path;
  edit.exact = target.exact;
  result_.edits.push_back(std::move(edit));
  if (summary.empty()) return;
  result_.summary.push_back(fmt::format("{}: {}", PathText(target.path), std::move(summary)));
}

}  // namespace recolumn
