// Decides what a run does to each file. It reads nothing.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "journal/recipe.h"
#include "model/file_task.h"
#include "model/survey.h"
#include "plan/replay.h"

namespace recolumn {

struct ShapePlan {
  std::shared_ptr<const Rewrite> rewrite;
  bool changes = false;    // Otherwise the rewrite is a plain copy.
  std::string old_schema;  // As digests.
  std::string new_schema;
  bool misleads_sessions =
      false;                // A reader that knows the old file would misread the new in silence.
  bool needs_swap = false;  // The new file is misread under the table's old columns.
  std::vector<std::string> replayed_runs;
};

struct FilePlan {
  FileEntry source;
  std::optional<int64_t> rows;  // Unknown for text, or if the file cannot be read.
  const ShapePlan* shape = nullptr;
  std::string quarantine_reason;  // Set if the file is to leave the table.
};

struct FilePlans {
  std::vector<FilePlan> files;  // Those that are readable or to be quarantined.
  std::vector<std::string> notes;
};

class Planner {
 public:
  Planner(Recipe recipe, std::vector<PastRun> past_runs);

  const Recipe& recipe() const { return recipe_; }

  /// Fails for the first file that can be neither converted nor left. The result points into the
  /// planner.
  Result<FilePlans> Plan(const Survey& survey);

  /// The same for one file, without its name in the failure.
  Result<const ShapePlan*> PlanFile(const DataFile& file);

 private:
  Result<ShapePlan> MakePlan(const FileShape& shape) const;
  Status PlanUnreadable(const UnreadableFile& file, FilePlans& plans) const;

  Recipe recipe_;
  std::vector<PastRun> past_runs_;
  std::shared_ptr<const FileShape> no_rows_;
  std::map<std::shared_ptr<const FileShape>, Result<ShapePlan>> plans_;
};

/// Refuses a table whose files recolumn must not change: one that has metadata of its own, or holds
/// symbolic links.
Status CheckChangeable(const Survey& survey, const std::optional<TableDefinition>& definition);

}  // namespace recolumn
