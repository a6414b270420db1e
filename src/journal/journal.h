// The record of one run. docs/journal.md describes how it is stored.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "journal/recipe.h"
#include "model/catalog_edit.h"
#include "model/file_task.h"

namespace recolumn {

enum class RunState { kStaging, kPublishing, kDone, kRollingBack, kRolledBack, kVacuumed };

std::string_view StateName(RunState state);

inline bool IsUnfinished(RunState state) {
  return state == RunState::kStaging || state == RunState::kPublishing ||
         state == RunState::kRollingBack;
}

/// A file that the run replaces, makes or takes away. Paths are relative to the table's root, but
/// absolute for a partition outside it.
struct JournalEntry {
  enum class Role {
    kData,
    kCompanion,    // A checksum or a summary that the change would leave stale.
    kQuarantined,  // Taken out of the table, and kept through `vacuum`.
    kOvertaken,    // Another writer has replaced or removed it. Only its original is still ours.
  };

  int64_t number = 0;  // Names its kept original and its staged file.
  Role role = Role::kData;
  int64_t batch = 0;  // Entries that share one hold the same rows, and stand or fall together.
  FileEntry before;   // No path if the run makes the file.
  FileEntry after;    // No path if the run takes the file away.
  /// The data file that a checksum is for, or the absolute source of a copy.
  FileEntry owner;
  // In an object store, every copy has a version of its own.
  std::optional<FileVersion> staged;
  std::optional<FileVersion> kept;
  std::optional<FileVersion> restored;
  Work work;
  std::map<std::string, int64_t> nulled;  // By column.
  std::string reason;                     // Why it is quarantined.
};

struct RunTotals {
  int64_t files_changed = 0;
  int64_t files_quarantined = 0;
  int64_t rows = 0;
  int64_t kept_bytes = 0;  // What `vacuum` would free.
};

struct Journal {
  std::string id;
  RunState state = RunState::kStaging;
  int64_t takeovers = 0;  // Of a remote run by another process.
  int64_t started_ns = 0;
  int64_t published_ns = 0;  // When the last listing for new files began.
  std::vector<std::string> summary;
  std::string target;  // The file or folder that the run covers, relative to the root.
  std::string source;  // With --out, the absolute location that is copied to `target`.
  std::vector<std::string> other_locations;  // Of the partitions outside the root or the source.
  bool switches = false;                     // The table itself moves to the copy.
  bool made_target = false;
  bool is_staged = false;   // Of a run with batches: all of them are listed, and whole.
  bool needs_swap = false;  // Readers would misread a mixture of old and new files.
  bool no_fence = false;    // The user accepts that.
  bool fenced = false;      // The catalog may hold this run's fence.
  Recipe recipe;
  SchemaRecord schemas;
  std::optional<CatalogEdit> catalog;  // Between local paths, its address is relative to the root.
  RunTotals totals;                    // Of `files`, for when those are not loaded.
  std::vector<JournalEntry> files;
};

RunTotals TotalsOf(const std::vector<JournalEntry>& files);

std::string JournalText(const Journal& journal);

/// The first line alone gives everything but the files. A journal of a later version is kBadInput.
Result<Journal> ParseJournal(std::string_view text);

}  // namespace recolumn
