#include "api/recover.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "api/compact.h"
#include "base/path.h"
#include "plan/planner.h"
#include "run/confinement.h"
#include "run/execute.h"
#include "run/undo.h"
#include "table/listing.h"

namespace recolumn {
namespace {

const RunFolder* Choose(const TableRuns& table, bool undoes) {
  for (const RunFolder& run : table.runs) {
    if (IsUnfinished(run.journal.state)) return &run;
  }
  for (const RunFolder& run : std::views::reverse(table.runs)) {
    if (undoes && run.journal.state != RunState::kRolledBack && table.Concerns(run)) return &run;
  }
  return nullptr;
}

// Whoever can write to the table's work folder can link it to a run anywhere. Only a run that
// wrote the copy is also listed in the work folder beside that.
Status CheckIsOwnCopy(const TableRuns& table, const Workspace& beside, const RunFolder& run,
                      bool undoes) {
  RC_ASSIGN(const bool is_listed, beside.Lists(run));
  if (is_listed && IsWithin(run.journal.source, table.workspace.root())) return {};
  const std::string_view home = ParentOf(run.path);
  const TableCall copy{run.Target(), home == beside.folder() ? "" : std::string(ParentOf(home))};
  return FailAt(
      ErrorKind::kRefused, run.Target(),
      fmt::format("nothing beside this place shows that run {} copied the table here",
                  run.journal.id),
      fmt::format("if it did, name the copy: `{}`; if not, delete the run's link in {}",
                  copy.Command(undoes ? "rollback" : "resume"), table.workspace.folder()));
}

// In an object store, a later run's rollback gave this run's files back under other versions.
Status FollowRestores(Storage& storage, const std::vector<RunFolder>& runs, RunFolder& run) {
  if (storage.ObjectsAt(run.path) == nullptr) return {};
  std::multimap<std::string, FileVersion*> made;
  for (JournalEntry& entry : run.journal.files)
    made.emplace(entry.after.path, &entry.after.version);
  const auto own = std::ranges::find(runs, run.path, &RunFolder::path);
  for (const RunFolder& later : std::ranges::subrange(std::next(own), runs.end())) {
    if (later.root != run.root) continue;
    RC_ASSIGN(const RunFolder whole,
              RunFolder::Load(storage, later.root, later.path, /*with_files=*/true));
    for (const JournalEntry& entry : whole.journal.files) {
      const auto [first, last] = made.equal_range(entry.before.path);
      for (auto each = first; entry.restored && each != last; ++each) {
        if (*each->second == entry.before.version) *each->second = *entry.restored;
      }
    }
  }
  return {};
}

}  // namespace

Result<PlannedRecovery> PlannedRecovery::Resume(const Context& context,
                                                const RecoverRequest& request) {
  return Plan(context, request, /*undoes=*/false);
}

Result<PlannedRecovery> PlannedRecovery::Rollback(const Context& context,
                                                  const RecoverRequest& request) {
  return Plan(context, request, /*undoes=*/true);
}

Result<PlannedRecovery> PlannedRecovery::Plan(const Context& context, const RecoverRequest& request,
                                              bool undoes) {
  RC_ASSIGN(TableRuns table, OpenRuns(context, request.call, Access::kRecover));
  PlannedRecovery recovery(request, std::move(table));
  const RunFolder* chosen = Choose(recovery.table_, undoes);
  if (chosen == nullptr) return recovery;
  if (chosen->root != recovery.table_.workspace.root()) {
    recovery.copy_ = Workspace::For(context.storage, chosen->root, "");
    RC_TRY(CheckIsOwnCopy(recovery.table_, *recovery.copy_, *chosen, undoes));
    const Status locked = recovery.copy_->IsRemote() ? Status() : recovery.copy_->Acquire();
    if (!locked && locked.error().kind != ErrorKind::kNotFound) RC_TRY(locked);
  }
  RC_ASSIGN(recovery.run_,
            RunFolder::Load(context.storage, chosen->root, chosen->path, /*with_files=*/true));
  Journal& journal = recovery.run_->journal;
  recovery.undoes_ = undoes || journal.state == RunState::kRollingBack;
  const OpenedTable& named = recovery.table_.table;
  std::span<const std::string> others;
  if (named.definition) others = named.definition->other_locations;
  // Giving up a run that is being staged touches only the work folder, and its pending uploads.
  const bool gives_up = undoes && journal.state == RunState::kStaging;
  if (!gives_up || recovery.run_->IsRemote())
    RC_TRY(CheckConfined(context.storage, *recovery.run_, others));
  if (!gives_up) {
    RC_TRY(CheckOwnCatalog(context.storage, *recovery.run_, named.catalog.get(),
                           recovery.table_.workspace.root()));
  }
  if (!recovery.undoes_)
    RC_TRY(CheckReach(context.storage, *recovery.run_, named.catalog.get(), others));
  // Only the fence holds off the compactor of a transactional table.
  journal.no_fence |= request.no_fence && !journal.recipe.transactional;
  if (!recovery.undoes_) return recovery;
  RC_TRY(FollowRestores(context.storage, recovery.table_.runs, *recovery.run_));
  RC_TRY(CheckUndo(context, *recovery.run_, request.call.table));
  return recovery;
}

Status PlannedRecovery::LockRemote(Storage& storage) {
  const bool breaks = request_.break_lock;
  if (!copy_ || run_->journal.switches) RC_TRY(table_.LockIfRemote(breaks));
  if (copy_ && copy_->IsRemote()) {
    RC_TRY(copy_->EncryptLike(run_->JournalPath()));
    return copy_->Acquire(breaks);
  }
  if (!breaks || copy_ || !run_ || !run_->journal.switches ||
      SchemeOf(run_->journal.source).empty())
    return {};
  // The dead process held the lock of the place that it switched the table away from too.
  return Workspace::For(storage, TableRootOf(run_->journal.source), "").Acquire(breaks);
}

Result<RunReport> PlannedRecovery::Apply(const Context& context) {
  if (!run_ && !request_.break_lock) return RunReport();
  RC_TRY(LockRemote(context.storage));
  if (!run_) return RunReport();
  const PublishOptions publishing{request_.fence_wait, table_.call.Command("resume"),
                                  request_.lock_wait};
  Workspace& workspace = copy_ ? *copy_ : table_.workspace;
  const Recipe& recipe = run_->journal.recipe;
  std::vector<PastRun> replays;
  for (const RunFolder& run : table_.runs) {
    const Journal& past = run.journal;
    if (std::ranges::contains(recipe.replays, past.id))
      replays.push_back({past.id, past.recipe, past.schemas});
  }
  Planner planner(recipe, std::move(replays));
  if (!undoes_ && recipe.kind == Recipe::Kind::kCompact && !run_->journal.is_staged) {
    if (const Status staged = RestageCompaction(context, *run_); !staged)
      return std::unexpected(WithWaysOn(Unfinished(staged.error(), *run_), table_.call));
  }
  if (!undoes_ && recipe.kind == Recipe::Kind::kIngest && !run_->journal.is_staged) {
    return Undo(context, workspace, *run_, publishing).transform([](RunReport report) {
      report.notes.emplace_back(
          "the load was cut off, and its snapshot has ended; run ingest again");
      return report;
    });
  }
  auto report = undoes_ ? Undo(context, workspace, *run_, publishing)
                        : Execute(context, workspace, *run_, planner, {.publishing = publishing});
  if (!report) return std::unexpected(WithWaysOn(std::move(report).error(), table_.call));
  return report;
}

}  // namespace recolumn
