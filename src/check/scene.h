// What every rule looks at, and how it words a finding.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/check.h"
#include "schema/merge.h"

namespace recolumn::check {

using FileList = std::vector<const DataFile*>;
using Effects = std::map<Engine, Effect>;

struct ShapeGroup {
  const FileShape* shape;
  FileList files;
};

struct Scene {
  const CheckSubject& subject;
  const TableDefinition& table;
  TableSerdes serdes;
  /// The files in the format that their table or partition declares. Rules work on these shapes, of
  /// which there are few.
  std::vector<ShapeGroup> groups;
  MergedSchema merged;  // Its inputs are the groups.

  explicit Scene(const CheckSubject& checked);

  bool Selects(const FieldPath& path) const { return subject.selection.Selects(path); }
  bool IsInferred() const { return subject.source == DefinitionSource::kInferred; }

  /// One effect for each kind of chosen engine. kOk leaves that kind out. Hive's is Athena's unless
  /// it is given.
  Effects EffectsOf(const Effect& spark, const Effect& trino, const Effect& athena,
                    const std::optional<Effect>& hive = {}) const;
  Effects EffectsOf(const Effect& all) const { return EffectsOf(all, all, all); }

  /// The table's name as one word that no shell or option parser mistakes.
  std::string TableWord() const;
  /// "recolumn VERB TABLE ARGUMENTS", quoted for a shell.
  std::string Command(std::string_view verb, const std::vector<std::string>& arguments) const;
  /// `repair`, narrowed to the partitions and times that the check was.
  std::string RepairCommand(std::vector<std::string> arguments) const;
  std::string RetypeCommand(const FieldPath& path, const Type& type) const;
  std::string RenameCommand(const FieldPath& path, const std::string& name) const;
};

void Append(FileList& files, const FileList& more);

/// "12 files (1.5 MiB)".
std::string FilesAndBytes(const FileList& files);

/// A path in double quotes, for messages.
std::string Quoted(const FieldPath& path);

/// Lists a file of the survey, and widens the finding's times to cover it.
void AddFile(Finding& finding, const FileEntry& file);

/// Adds the files with their writers, and makes the finding an error if an engine misreads them.
Finding Finished(Finding finding, FileList files = {});

}  // namespace recolumn::check
