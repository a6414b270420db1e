// A planned change of files and catalog, as `alter`, `compact`, `convert` and `repair` make them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/copy_target.h"
#include "api/outline.h"
#include "run/compact.h"

namespace recolumn {

/// What a planner hands over.
struct ChangeDraft {
  Recipe recipe;
  std::vector<PastRun> past_runs;
  std::vector<std::string> summary;  // Empty to have it made from the rewrites.
  std::optional<CatalogEdit> catalog_edit;
  std::optional<CopyTarget> copy;
  CopyRequest copy_request;
  std::vector<std::string> notes;
  std::vector<CatalogAlone> catalog_alone;
  std::optional<Compaction> compaction;
};

/// Holds a local table's lock from planning until it is destroyed, and a remote one's from Apply.
class PlannedChange {
 public:
  /// Writes nothing. Fails for whatever can be known to stop the run.
  static Result<PlannedChange> Make(const Context& context, const ChangeOptions& options,
                                    TableRuns table, const Survey& survey, ChangeDraft draft);

  const ChangeOutline& outline() const { return outline_; }
  /// The table that `resume` and `rollback` take for this change.
  TableCall UndoCall() const;

  /// Tries every affected value, and writes only the rejects.
  Result<RunReport> Try(const Context& context) const;
  /// Call it once. Refused values are in the report, and then nothing was changed.
  Result<RunReport> Apply(const Context& context);

 private:
  PlannedChange(ChangeOptions options, TableRuns table, ChangeDraft draft);

  bool Copies() const { return draft_.copy.has_value(); }
  Workspace& workspace() { return Copies() ? draft_.copy->workspace : table_.workspace; }
  Status PlaceRejects(Storage& storage);
  void ListCompacted();
  Journal NewJournal();
  Result<RunFolder> Begin(const Context& context);

  ChangeOptions options_;
  TableRuns table_;
  ChangeDraft draft_;
  std::unique_ptr<Planner> planner_;
  std::unique_ptr<ShapePlan> compacted_;
  FilePlans plans_;
  ChangeOutline outline_;
};

}  // namespace recolumn
