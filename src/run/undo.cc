#include "run/undo.h"

#include <ranges>

#include "base/path.h"
#include "run/execute.h"
#include "storage/folders.h"

namespace recolumn {
namespace {

// An original that did not go back into the table stays until `vacuum`.
Status ReleaseRestored(const Context& context, const RunFolder& run) {
  const auto replacements = ReplacementsOf(run, Direction::kBackward);
  const auto release = [&](size_t i) -> Status {
    if (replacements[i].to.path.empty()) return {};
    RC_ASSIGN(const Standing standing, StandingOf(context.storage, run.root, replacements[i]));
    return standing == Standing::kDone ? context.storage.Remove(replacements[i].content.path)
                                       : Status();
  };
  RC_TRY(context.pool.ForEach(replacements.size(), release));
  return run.Tidy(context.storage);
}

Status RemoveMadeFolders(Storage& storage, const RunFolder& run) {
  std::set<std::string> folders;
  for (const JournalEntry& entry : run.journal.files) {
    const std::string path = run.InTable(entry.after.path);
    for (auto up = ParentOf(path); up.size() > run.Target().size(); up = ParentOf(up)) {
      folders.emplace(up);
    }
  }
  for (const auto& folder : std::views::reverse(folders)) RC_TRY(RemoveIfEmpty(storage, folder));
  return {};
}

Result<RunReport> Restore(const Context& context, Workspace& workspace, RunFolder& run,
                          const PublishOptions& options) {
  Storage& storage = context.storage;
  Journal& journal = run.journal;
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(storage, run));
  Publisher publisher(workspace, run, change, Direction::kBackward, options);
  RC_TRY(publisher.Hold(context));
  // Writers may have come before the lock did.
  if (journal.recipe.transactional) RC_TRY(CheckUndo(context, run, change.edit.address));
  RC_TRY(publisher.Recover(context));
  RC_TRY(publisher.Check(context));
  RC_TRY(workspace.Announce(run));
  if (run.IsRemote()) {
    // The uploads that come next need an unfinished run, or nothing would ever abort them.
    journal.fenced &= IsUnfinished(journal.state);
    journal.state = RunState::kRollingBack;
    RC_TRY(publisher.Prepare(context));
  }
  RC_TRY(publisher.Open(context));
  // A table must not lead to a copy that is being removed.
  const bool is_copy = !journal.source.empty() || (journal.recipe.kind == Recipe::Kind::kIngest &&
                                                   (journal.made_target || change.Changes()));
  if (is_copy) RC_TRY(publisher.ApplyCatalog());
  RC_TRY(publisher.ReplaceFiles(context));
  if (!is_copy) RC_TRY(publisher.ApplyCatalog());
  RC_TRY(publisher.LiftFence());

  RC_TRY(AbortUploads(context, run));
  RC_TRY(ReleaseRestored(context, run));
  if (is_copy) RC_TRY(RemoveMadeFolders(storage, run));
  journal.state = RunState::kRolledBack;
  RC_TRY(run.Save(storage));
  std::ignore = workspace.Conclude(run);
  if (journal.made_target) std::ignore = RemoveIfEmpty(storage, run.Target());

  const RunReport done = ReportOf(run);
  RunReport report{.run = done.run,
                   .folder = done.folder,
                   .rolled_back = true,
                   .files_changed = done.files_changed + std::ssize(done.quarantined),
                   .files_renamed = done.files_renamed,
                   .work = {.rows = done.work.rows}};
  if (change.Changes()) {
    report.catalog = change.edit.address;
    report.definition = change.catalog->Describe(change.edit.Reversed()).value_or("");
  }
  return report;
}

}  // namespace

Result<RunReport> Undo(const Context& context, Workspace& workspace, RunFolder& run,
                       const PublishOptions& options) {
  Progress unwatched;
  const Context unstoppable{context.storage, context.pool, unwatched, context.memory};
  Result<RunReport> report = RunReport{.run = run.journal.id, .rolled_back = true};
  if (run.journal.state != RunState::kStaging) {
    report = Restore(unstoppable, workspace, run, options);
  } else {
    ++run.journal.takeovers;
    if (Status abandoned = Abandon(unstoppable, workspace, run); !abandoned) {
      report = std::unexpected(std::move(abandoned).error());
    }
  }
  if (report || run.journal.state == RunState::kDone) return report;
  // The failure may have kept the journal from saying that a rollback has begun.
  const auto stored = RunFolder::Load(context.storage, run.root, run.path, /*with_files=*/false);
  if (stored && stored->journal.state == RunState::kDone) return report;
  return std::unexpected(Unfinished(std::move(report).error(), run));
}

}  // namespace recolumn
