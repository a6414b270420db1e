// Which files `compact` merges or splits, and how. It reads nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/merge_task.h"
#include "model/survey.h"
#include "schema/bucket.h"
#include "schema/table_definition.h"

namespace recolumn {

inline constexpr int64_t kDefaultTargetSize = int64_t{256} << 20;

struct CompactionRules {
  int64_t target_size = kDefaultTargetSize;
  int64_t group_size = int64_t{64} << 20;  // Of those that are encoded.
  const TableDefinition* table = nullptr;  // Null with no catalog.
};

/// Files that go together, and those that come in their place.
struct CompactionJob {
  std::vector<MergeTask> tasks;  // With the same sources, and with no outputs yet.
  std::optional<Bucket> bucket;
};

/// Files of one folder and one bucket that are too small, or one that is too large.
struct Misfits {
  std::vector<const DataFile*> files;
  std::optional<Bucket> bucket;
};

struct MisfitSearch {
  std::vector<Misfits> sets;
  std::vector<std::string> notes;
};

MisfitSearch FindMisfits(const Survey& survey, const CompactionRules& rules);

/// `traits` has one for each file. Files that gain nothing are in no job.
std::vector<CompactionJob> PlanJobs(const Misfits& misfits, std::span<const MergeTraits> traits,
                                    const CompactionRules& rules);

/// The name of a run's new file with this number, which keeps the bucket's.
std::string CompactedFileName(FileFormat format, const std::optional<Bucket>& bucket,
                              std::string_view run_id, int64_t number);

}  // namespace recolumn
