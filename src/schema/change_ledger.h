// The edits so far, and the table as they leave it.
#pragma once

#include <map>
#include <string>

#include "schema/change.h"

namespace recolumn {

/// A field, spelled as the table spells it, or as the files do if only they hold it.
struct ChangeTarget {
  FieldPath path;
  bool is_declared = true;
  bool exact = false;  // See Edit::exact.

  ChangeTarget Child(const std::string& name) const;
  ChangeTarget Parent() const;
};

/// Takes single steps, and refuses those that would corrupt something. Paths must lead to fields
/// of the current schema; only Rename and Drop also take one that is not declared.
class ChangeLedger {
 public:
  explicit ChangeLedger(const ChangeScope& scope);

  const Type& schema() const { return result_.schema; }
  const Type& stored() const { return stored_; }
  const Type& TypeOf(const ChangeTarget& target) const;

  /// Returns the field under its new name.
  Result<ChangeTarget> Rename(const ChangeTarget& target, const std::string& name);
  /// `target` is a leaf. With `announce`, the summary has a line even if the type stays.
  Status Retype(const ChangeTarget& target, const Type& type, bool announce);
  /// Puts the field at `position` among its siblings.
  Status Add(const ChangeTarget& parent, const Field& field, size_t position);
  Status Drop(const ChangeTarget& target);
  /// `position` counts the siblings without the field itself.
  Status Move(const ChangeTarget& target, size_t position);
  Status Comment(const ChangeTarget& target, const std::string& comment);

  Status RefuseIfPartitionKey(const FieldPath& path) const;

  /// Gives joined columns one type, and hands over the result.
  Result<ResolvedChanges> Finish() &&;

 private:
  // A leaf that joins left with several types in the files.
  struct Unsettled {
    std::optional<Type> common;  // Empty if the user has to choose.
    std::string types;
  };

  Status RequireStructField(const ChangeTarget& target, std::string_view verb) const;
  Status RefuseIfHidden(const ChangeTarget& parent, const std::string& name) const;
  Status RefuseIfBucketed(const ChangeTarget& target, std::string_view verb) const;
  Status RefuseIfInMapKey(const ChangeTarget& target, std::string_view verb) const;
  Status JoinTypes(Type& kept, const Type& other, const ChangeTarget& target, bool keeps_type);
  void RenameStored(const ChangeTarget& target, const std::string& name);
  void AddUnsettled(const FieldPath& path, const Unsettled& leaf);
  void MoveUnsettled(const FieldPath& from, const FieldPath* to);
  void Record(const ChangeTarget& target, Edit edit, std::string summary);

  const ChangeScope& scope_;
  Type stored_;  // Follows the edits in its names only.
  std::vector<std::string> bucket_columns_;
  std::map<FieldPath, Unsettled> unsettled_;
  ResolvedChanges result_;
};

}  // namespace recolumn
