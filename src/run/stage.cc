#include "run/stage.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "catalog/relocation.h"
#include "plan/file_name.h"
#include "run/replacement.h"
#include "run/tasks.h"
#include "storage/folders.h"

namespace recolumn {
namespace {

using Role = JournalEntry::Role;

// The most work that a crash costs.
constexpr std::chrono::seconds kCheckpointInterval(10);

// Each process that takes a remote run over numbers its files apart, in case the last still writes.
constexpr int64_t kNumbersPerProcess = 1'000'000'000;

std::string ChecksumOf(std::string_view path) {
  return JoinPath(ParentOf(path), fmt::format(".{}.crc", NameOf(path)));
}

}  // namespace

Stager::Stager(RunFolder& run, bool quarantines)
    : run_(run),
      quarantines_(quarantines),
      next_number_(run.journal.takeovers * kNumbersPerProcess + 1) {
  for (const JournalEntry& entry : run.journal.files) {
    next_number_ = std::max(next_number_, entry.number + 1);
    MarkHandled(SourceOf(entry));
    if (entry.role == Role::kData) {
      const std::string source = SourceOf(entry).path;
      taken_[JoinPath(ParentOf(source), NameOf(entry.after.path))] = source;
    }
    MarkHandled({run.InTable(entry.after.path), entry.after.version});
    // A file that is cut off between its new content and its new name.
    MarkHandled({run.InTable(entry.before.path), entry.after.version});
  }
}

std::string Stager::KeyOf(const FileEntry& file) {
  const FileVersion& version = file.version;
  return fmt::format("{} {} {} {}", version.size, version.tag.empty() ? version.modified_ns : 0,
                     version.tag, file.path);
}

FileEntry Stager::SourceOf(const JournalEntry& entry) const {
  if (!Copies()) return {run_.InTable(entry.before.path), entry.before.version};
  return entry.owner;
}

Status Stager::NameConverted(const FilePlans& plans) {
  const auto format = FormatAfter(run_.journal.recipe.edits);
  if (!format) return {};
  for (const FilePlan& file : plans.files) {
    if (taken_.try_emplace(file.source.path, file.source.path).first->second == file.source.path)
      continue;
    return FailAt(ErrorKind::kRefused, file.source.path,
                  "a file has arrived under the name that a converted one is to get",
                  "pause the table's writers, and try again");
  }
  const Journal& journal = run_.journal;
  for (const FilePlan& file : plans.files) {
    const std::string& old_path = file.source.path;
    // A table that is one file is found by that name.
    const bool is_pinned =
        Copies() ? old_path == journal.source : journal.catalog && old_path == run_.Target();
    if (file.shape == nullptr || !file.shape->changes || is_pinned) continue;
    std::string path = JoinPath(ParentOf(old_path), ConvertedFileName(NameOf(old_path), *format));
    for (int copy = 1; taken_.try_emplace(path, old_path).first->second != old_path; ++copy) {
      const std::string name = ConvertedFileName(NameOf(old_path), *format);
      path = JoinPath(
          ParentOf(old_path),
          fmt::format("{}_copy_{}.{}", name.substr(0, name.rfind('.')), copy, FormatName(*format)));
    }
    converted_[old_path] = std::move(path);
  }
  return {};
}

JournalEntry Stager::EntryFor(const FilePlan& file, int64_t number,
                              const TaskResult& result) const {
  const auto converted = converted_.find(file.source.path);
  const std::string& path = converted != converted_.end() ? converted->second : file.source.path;
  const Journal& journal = run_.journal;
  JournalEntry entry = EntryOfNewFile(run_, number, path, result);
  if (Copies()) {
    entry.owner = file.source;
    entry.after.path =
        run_.InJournal(Relocated(path, journal.source, journal.other_locations, run_.Target()));
    return entry;
  }
  entry.before = {run_.InJournal(file.source.path), file.source.version};
  if (converted != converted_.end()) return entry;
  // A session that knows the old length skips the row groups past it.
  if (file.shape->misleads_sessions || result.data_end > file.source.version.size) {
    entry.after.path =
        JoinPath(ParentOf(entry.before.path), FreshFileName(NameOf(entry.before.path), journal.id));
  }
  return entry;
}

Status Stager::Keep(Storage& storage, JournalEntry entry) {
  if (!entry.before.path.empty()) {
    const Status kept = storage.Clone(run_.InTable(entry.before.path), run_.Kept(entry));
    // Reconcile notices a file that has gone or changed.
    if (!kept && kept.error().kind != ErrorKind::kNotFound) return kept;
    if (kept && !entry.before.version.tag.empty()) {
      RC_ASSIGN(const auto copy, storage.Stat(run_.Kept(entry)));
      if (copy) entry.kept = copy->version;
    }
  }
  const std::scoped_lock lock(mutex_);
  MarkHandled({run_.InTable(entry.after.path), entry.after.version});
  run_.journal.files.push_back(std::move(entry));
  if (std::chrono::steady_clock::now() - saved_ < kCheckpointInterval) return {};
  RC_TRY(run_.Save(storage));
  saved_ = std::chrono::steady_clock::now();
  return {};
}

Status Stager::Quarantine(Storage& storage, const FilePlan& file, int64_t number,
                          std::string reason) {
  return Keep(storage, {.number = number,
                        .role = Role::kQuarantined,
                        .before = {run_.InJournal(file.source.path), file.source.version},
                        .work = {.rows = file.rows.value_or(-1)},
                        .reason = std::move(reason)});
}

Status Stager::Finish(Storage& storage, const FilePlan& file, int64_t number, const FileTask& task,
                      const Result<TaskResult>& result, bool leaves_refused) {
  std::unique_lock lock(mutex_);
  if (result && result->rejections.CountRefused() + result->rejections.CountNulled() > 0) {
    rejecting_.push_back(task);
  }
  if (std::string reason = QuarantineReason(result); !reason.empty()) {
    if (quarantines_) {
      lock.unlock();
      return Quarantine(storage, file, number, std::move(reason));
    }
    if (leaves_refused) {
      notes_.push_back(fmt::format("{} arrived late and is left as it is: {}; see `recolumn check`",
                                   file.source.path, reason));
      return {};
    }
  }
  RC_TRY(result);
  if (result->kind == TaskResult::Kind::kRefused) refusals_.Merge(result->rejections);
  if (result->kind != TaskResult::Kind::kChanged || !refusals_.refused.empty()) return {};
  if (!Copies() && result->output == file.source.version) {
    // Equal tags mean equal bytes. Equal times do not, and the next round's file gets a later one.
    if (result->output.tag.empty()) handled_.erase(KeyOf(file.source));
    return {};
  }
  empty_lines_.blank += result->empty_lines.blank;
  empty_lines_.only_separators += result->empty_lines.only_separators;
  run_.journal.needs_swap |= file.shape->needs_swap && !Copies();
  lock.unlock();
  return Keep(storage, EntryFor(file, number, *result));
}

Status Stager::Stage(const Context& context, const FilePlans& plans, bool leaves_refused) {
  RC_TRY(NameConverted(plans));
  SchemaRecord& schemas = run_.journal.schemas;
  std::vector<FileTask> tasks;
  std::vector<std::pair<const FilePlan*, int64_t>> staged;
  for (const FilePlan& file : plans.files) {
    MarkHandled(file.source);
    if (file.shape == nullptr) {
      RC_TRY(Quarantine(context.storage, file, next_number_++, file.quarantine_reason));
      continue;
    }
    (file.shape->changes ? schemas.replaced : schemas.left).insert(file.shape->old_schema);
    if (!file.shape->changes && !Copies()) continue;
    schemas.made.insert(file.shape->new_schema);
    tasks.push_back({file.source, file.shape->rewrite, run_.Staged(next_number_), Copies()});
    staged.emplace_back(&file, next_number_++);
  }
  const auto writes = [&] {
    const std::scoped_lock lock(mutex_);
    return refusals_.refused.empty();
  };
  const auto finished = [&](size_t i, const Result<TaskResult>& result) {
    return Finish(context.storage, *staged[i].first, staged[i].second, tasks[i], result,
                  leaves_refused);
  };
  return RunFileTasks(context, "Converting", tasks, {writes, finished});
}

Result<bool> Stager::StillHolds(Storage& storage, JournalEntry& entry) const {
  if (entry.role == Role::kOvertaken) return true;
  const Replacement forward = ReplacementOf(run_, entry, Direction::kForward);
  RC_ASSIGN(const Standing standing, StandingOf(storage, run_.root, forward));
  if (standing != Standing::kPending) {
    if (run_.journal.state == RunState::kStaging) {
      if (!Copies() || standing != Standing::kOvertaken) return false;
      RC_ASSIGN(const auto taken, storage.Stat(run_.InTable(entry.after.path)));
      return taken ? Result<bool>(FailAt(ErrorKind::kRefused, taken->path,
                                         "another writer has put a file into --out"))
                   : false;
    }
    // It may have been published, and then its original is owed until `vacuum`.
    if (standing == Standing::kOvertaken && entry.role == Role::kData)
      entry.role = Role::kOvertaken;
    return true;
  }
  if (entry.before.path.empty() && !Copies())
    return HasVersion(storage, forward.content.path, forward.content.version);
  const FileEntry original =
      Copies() ? entry.owner : ReplacementOf(run_, entry, Direction::kBackward).content;
  RC_ASSIGN(const bool has_original, HasVersion(storage, original.path, original.version));
  if (!has_original || entry.after.path.empty()) return has_original;
  return HasVersion(storage, forward.content.path, forward.content.version);
}

Status Stager::DropBrokenBatches(std::span<char> holds) {
  const std::vector<JournalEntry>& entries = run_.journal.files;
  std::map<int64_t, std::string> broken;
  for (size_t i = 0; i < entries.size(); ++i) {
    const JournalEntry& entry = entries[i];
    if (entry.batch != 0 && holds[i] == 0)
      broken.try_emplace(entry.batch, run_.InTable(std::max(entry.before.path, entry.after.path)));
  }
  if (broken.empty()) return {};
  if (run_.journal.state != RunState::kStaging ||
      run_.journal.recipe.kind == Recipe::Kind::kIngest) {
    return FailAt(ErrorKind::kConflict, broken.begin()->second,
                  "this file, or its copy in the work folder, was changed during the run",
                  "roll the run back, and start it again");
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    if (broken.contains(entries[i].batch)) holds[i] = 0;
  }
  for (const auto& [batch, path] : broken)
    notes_.push_back(
        path + " changed during the run, so it and the files that it was to join stay as they are");
  return {};
}

Status Stager::Reconcile(const Context& context) {
  std::vector<JournalEntry>& entries = run_.journal.files;
  std::vector<char> holds(entries.size());
  const auto look = [&](size_t i) -> Status {
    RC_ASSIGN(holds[i], StillHolds(context.storage, entries[i]));
    return {};
  };
  RC_TRY(context.pool.ForEach(entries.size(), look));
  RC_TRY(DropBrokenBatches(holds));
  std::vector<JournalEntry> holding;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (holds[i] != 0) {
      MarkHandled({run_.InTable(entries[i].after.path), entries[i].after.version});
      holding.push_back(std::move(entries[i]));
    } else {
      handled_.erase(KeyOf(SourceOf(entries[i])));
    }
  }
  entries = std::move(holding);
  return {};
}

Status Stager::AddCompanions(Storage& storage) {
  if (Copies()) return {};
  std::map<std::string, FileEntry> owners;  // By companion.
  for (const JournalEntry& entry : run_.journal.files) {
    if (entry.role != Role::kData && entry.role != Role::kQuarantined) continue;
    if (!entry.before.path.empty()) owners[ChecksumOf(entry.before.path)] = entry.before;
    for (std::string_view below = entry.before.path.empty() ? entry.after.path : entry.before.path;
         !below.empty() && !IsTop(below); below = ParentOf(below)) {
      for (const char* name : {"_metadata", "_common_metadata"}) {
        const std::string summary = JoinPath(ParentOf(below), name);
        owners.try_emplace(summary);
        owners.try_emplace(ChecksumOf(summary));
      }
    }
  }
  std::vector<FileEntry> found = hidden_;
  // A listing of a partition or of one file shows nothing beside or above it.
  for (const auto& [path, owner] : owners) {
    if (IsWithin(path, run_.journal.target) || path == run_.InTable(path)) continue;
    RC_ASSIGN(const auto info, storage.Stat(run_.InTable(path)));
    if (info && info->kind == PathInfo::Kind::kFile) found.push_back({info->path, info->version});
  }
  for (const FileEntry& file : found) {
    const auto owner = owners.find(run_.InJournal(file.path));
    if (owner == owners.end() || Handled(file)) continue;
    MarkHandled(file);
    RC_TRY(Keep(storage, {.number = next_number_++,
                          .role = Role::kCompanion,
                          .before = {owner->first, file.version},
                          .owner = owner->second}));
  }
  return {};
}

JournalEntry EntryOfNewFile(const RunFolder& run, int64_t number, const std::string& path,
                            const TaskResult& result) {
  JournalEntry entry{.number = number,
                     .after = {run.InJournal(path), result.output},
                     .work = result.work,
                     .nulled = result.rejections.nulled};
  if (!result.output.tag.empty()) entry.staged = result.output;
  return entry;
}

}  // namespace recolumn
