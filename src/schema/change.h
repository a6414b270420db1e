// Column changes: from the user's words to simple edits.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "schema/serde.h"
#include "schema/type.h"

namespace recolumn {

/// One step. Its path is spelled as the table spells it after the steps before. A change
/// of the whole table's format has none.
struct Edit {
  enum class Kind { kRename, kRetype, kAdd, kDrop, kMove, kComment, kFormat };

  Kind kind = Kind::kRename;
  FieldPath path;
  std::string text;  // kRename: the new name. kAdd and kComment: the comment. kFormat: its name.
  Type type;         // kAdd, and kRetype, whose path is always a leaf's.
  /// kAdd and kMove: the table's siblings that come before the field, nearest first. A file puts
  /// the field after the first of them that it holds, or else first.
  std::vector<std::string> after;
  bool joins = false;  // kRename: the table has the new name already, and the two become one.
  /// The table holds names on this path that differ only in letter case, such as "val" and "VAL",
  /// so only this very spelling matches.
  bool exact = false;

  bool operator==(const Edit&) const = default;
};

/// What the changes are resolved against.
struct ChangeScope {
  Type schema;  // The declared columns, or with no catalog the files' merged schema.
  /// The files' merged schema. What only it holds can be dropped and renamed, and its names cannot
  /// be added or renamed onto, which would bring hidden data back.
  Type stored;
  std::vector<std::string> partition_keys;
  std::vector<std::string> bucket_columns;
  std::string table;  // As the user named it, for commands in messages.
};

struct ResolvedChanges {
  std::vector<Edit> edits;
  /// Lines for the plan, such as "price: decimal(10,3) -> decimal(10,4)".
  std::vector<std::string> summary;
  Type schema;  // ChangeScope::schema after the edits.
};

/// Parses each change and applies them in order. Bad syntax and unknown columns are kUsage; changes
/// that would corrupt something, or leave a table or a struct with no field, are kRefused.
///
/// A retype to the type that the table already shows still gives an edit, as files may differ.
Result<ResolvedChanges> ResolveChanges(std::span<const std::string> changes,
                                       const ChangeScope& scope);

/// A change that ResolveChanges reads back as this edit.
std::string ChangeText(const Edit& edit);

/// The changes that undo `edits`, as far as names, order and types can. `schema` is the table's
/// before the edits.
std::vector<std::string> ReverseChanges(const Type& schema, std::span<const Edit> edits);

/// The format that the edits give the table, if they give it one.
std::optional<FileFormat> FormatAfter(std::span<const Edit> edits);

}  // namespace recolumn
