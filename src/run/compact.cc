#include "run/compact.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>

#include "base/path.h"
#include "format/merge.h"
#include "format/splice.h"
#include "run/stage.h"
#include "run/tasks.h"
#include "table/waiting_pool.h"

namespace recolumn {
namespace {

// A form is as long as the table is wide, and most files have the same one.
class SharedForms {
 public:
  void Share(std::shared_ptr<const MergeForm>& form) {
    const std::scoped_lock lock(mutex_);
    form = forms_.try_emplace(*form, form).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<MergeForm, std::shared_ptr<const MergeForm>> forms_;
};

Status KeepJob(const Context& context, const CompactionJob& job, int64_t first_number,
               std::span<const TaskResult> results, RunFolder& run, Stager& stager) {
  if (results.empty()) return {};
  std::vector<JournalEntry> entries;
  const std::vector<FileEntry>& sources = job.tasks.front().sources;
  for (const TaskResult& result : results) {
    const int64_t number = first_number + std::ssize(entries);
    const std::string name =
        CompactedFileName(job.tasks.front().format, job.bucket,
                          fmt::format("{} {}", run.journal.id, run.journal.started_ns), number);
    entries.push_back(
        EntryOfNewFile(run, number, JoinPath(ParentOf(sources.front().path), name), result));
  }
  for (const FileEntry& source : sources) {
    entries.push_back({.number = first_number + std::ssize(entries),
                       .before = {run.InJournal(source.path), source.version}});
  }
  return context.pool.ForEach(entries.size(), [&](size_t i) {
    entries[i].batch = first_number;
    return stager.Keep(context.storage, std::move(entries[i]));
  });
}
}  // namespace

Result<Compaction> PlanCompaction(const Context& context, const Survey& survey, int64_t target_size,
                                  const TableDefinition* table) {
  const CompactionRules rules{target_size, GroupSizeWithin(context.memory), table};
  MisfitSearch search = FindMisfits(survey, rules);
  std::vector<std::vector<CompactionJob>> jobs(search.sets.size());
  SharedForms forms;
  WaitingPool waiting(context.pool, survey.location);
  const auto plan_set = [&](size_t set) -> Status {
    const std::vector<const DataFile*>& files = search.sets[set].files;
    std::vector<MergeTraits> traits(files.size(), {.can_copy = false, .can_encode = false});
    const auto read_traits = [&](size_t i) -> Status {
      RC_TRY(context.progress.CheckCancelled());
      auto read = context.storage.Open(files[i]->entry.path).and_then([&](const auto& file) {
        return ReadMergeTraits(files[i]->shape->format, *file);
      });
      // A file that has gone is in no job.
      if (!read && read.error().kind == ErrorKind::kNotFound) return {};
      RC_ASSIGN(traits[i], std::move(read));
      forms.Share(traits[i].form);
      return {};
    };
    RC_TRY(waiting.pool().ForEach(files.size(), read_traits));
    jobs[set] = PlanJobs(search.sets[set], traits, rules);
    return {};
  };
  RC_TRY(waiting.pool().ForEach(search.sets.size(), plan_set));
  return Compaction{std::ranges::to<std::vector>(jobs | std::views::join | std::views::as_rvalue),
                    std::move(search.notes)};
}

Status StageCompaction(const Context& context, const Compaction& compaction, RunFolder& run) {
  Stager stager(run, /*quarantines=*/false);
  std::vector<int64_t> numbers = {stager.next_number()};
  std::vector<Merge> merges;
  for (const CompactionJob& job : compaction.jobs) {
    int64_t number = numbers.back();
    for (MergeTask& task : merges.emplace_back(job.tasks)) task.output = run.Staged(number++);
    numbers.push_back(number + std::ssize(job.tasks.front().sources));
  }
  RC_TRY(RunMerges(context, merges, [&](size_t i, std::span<const TaskResult> results) {
    return KeepJob(context, compaction.jobs[i], numbers[i], results, run, stager);
  }));
  run.journal.is_staged = true;
  return run.Save(context.storage);
}

}  // namespace recolumn
