// Making a run's new files and keeping its originals, all outside the table.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "journal/run_folder.h"
#include "plan/planner.h"
#include "table/context.h"

namespace recolumn {

/// Adds entries to the run's journal, which it saves now and then.
class Stager {
 public:
  Stager(RunFolder& run, bool quarantines);

  /// Each source counts as handled afterwards. After a refused value, the rest are only tried.
  /// With `leaves_refused`, such a file gets a note instead and stays as it is.
  Status Stage(const Context& context, const FilePlans& plans, bool leaves_refused);

  /// Keeps the entry's original, if it has one, and lists it. Safe from any thread.
  Status Keep(Storage& storage, JournalEntry entry);

  /// Takes out the entries that no longer match the table or the work folder, so that their files
  /// are staged again.
  Status Reconcile(const Context& context);

  /// Adds the checksums and summaries that the staged files would leave stale.
  Status AddCompanions(Storage& storage);
  /// The hidden files of the latest listing, among which AddCompanions looks.
  void SetHidden(std::vector<FileEntry> hidden) { hidden_ = std::move(hidden); }

  bool Handled(const FileEntry& file) const { return handled_.contains(KeyOf(file)); }
  void MarkHandled(const FileEntry& file) { handled_.insert(KeyOf(file)); }

  int64_t next_number() const { return next_number_; }
  const Rejections& refusals() const { return refusals_; }
  /// The tasks that refused or nulled a value.
  const std::vector<FileTask>& rejecting() const { return rejecting_; }
  [[nodiscard]] const EmptyLines& empty_lines() const { return empty_lines_; }
  std::vector<std::string>& notes() { return notes_; }

 private:
  static std::string KeyOf(const FileEntry& file);

  bool Copies() const { return !run_.journal.source.empty(); }
  FileEntry SourceOf(const JournalEntry& entry) const;
  Status NameConverted(const FilePlans& plans);
  [[nodiscard]] JournalEntry EntryFor(const FilePlan& file, int64_t number,
                                      const TaskResult& result) const;
  Status Finish(Storage& storage, const FilePlan& file, int64_t number, const FileTask& task,
                const Result<TaskResult>& result, bool leaves_refused);
  Status Quarantine(Storage& storage, const FilePlan& file, int64_t number, std::string reason);
  Status DropBrokenBatches(std::span<char> holds);
  Result<bool> StillHolds(Storage& storage, JournalEntry& entry) const;

  RunFolder& run_;
  bool quarantines_;
  int64_t next_number_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point saved_ = std::chrono::steady_clock::now();
  std::unordered_set<std::string> handled_;
  std::vector<FileEntry> hidden_;
  std::map<std::string, std::string> converted_;  // New paths, by the old.
  std::map<std::string, std::string> taken_;      // Who has a path, or is to get it.
  EmptyLines empty_lines_;
  Rejections refusals_;
  std::vector<FileTask> rejecting_;
  std::vector<std::string> notes_;
};

/// For a staged file that replaces none.
JournalEntry EntryOfNewFile(const RunFolder& run, int64_t number, const std::string& path,
                            const TaskResult& result);

}  // namespace recolumn
