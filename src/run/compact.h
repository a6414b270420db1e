// Staging the files of a compaction.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "journal/run_folder.h"
#include "plan/compaction.h"
#include "table/context.h"

namespace recolumn {

struct Compaction {
  std::vector<CompactionJob> jobs;
  std::vector<std::string> notes;
};

/// Reads the footers of the files that are too small or too large. `table` is null with no catalog.
Result<Compaction> PlanCompaction(const Context& context, const Survey& survey, int64_t target_size,
                                  const TableDefinition* table);

/// Gives the run's journal all of its entries, and saves it. A job whose files change meanwhile
/// is left out.
Status StageCompaction(const Context& context, const Compaction& compaction, RunFolder& run);

}  // namespace recolumn
