#include "run/execute.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "run/catch_up.h"
#include "run/swap.h"
#include "run/tasks.h"
#include "storage/folders.h"

namespace recolumn {
namespace {

class Execution {
 public:
  Execution(const Context& context, Workspace& workspace, RunFolder& run, Planner& planner,
            const ExecuteOptions& options)
      : context_(context),
        unstoppable_{context.storage, context.pool, unwatched_, context.memory},
        storage_(context.storage),
        workspace_(workspace),
        run_(run),
        journal_(run.journal),
        planner_(planner),
        options_(options) {}

  Result<RunReport> Run() {
    RC_TRY(workspace_.Announce(run_));
    RC_ASSIGN(change_, CatalogChange::Of(storage_, run_));
    Publisher publisher(workspace_, run_, change_, Direction::kForward, options_.publishing);
    if (journal_.state != RunState::kStaging) RC_TRY(publisher.Hold(context_));
    if (options_.plans == nullptr) RC_TRY(publisher.Recover(unstoppable_));
    Stager stager(run_, journal_.recipe.quarantines);
    RC_TRY(Stage(stager));
    if ((run_.IsRemote() || journal_.recipe.transactional) && !options_.stage_only &&
        !IsRefused(stager)) {
      // Copying, or waiting for the lock, may take long enough for more files to arrive.
      RC_TRY(publisher.Prepare(context_));
      RC_TRY(publisher.Hold(context_));
      RC_TRY(CatchUp(context_, run_, change_, planner_, stager, arrivals_));
    }
    if (!options_.rejects.empty())
      RC_TRY(WriteRejects(context_, stager.rejecting(), options_.rejects));
    if (IsRefused(stager) || (journal_.files.empty() && !change_.Changes() && !journal_.fenced)) {
      RC_TRY(Abandon(unstoppable_, workspace_, run_));
      return RunReport{.rejections = {stager.refusals().refused}, .notes = stager.notes()};
    }
    RC_TRY(options_.stage_only ? run_.Save(storage_) : Publish(publisher, stager));
    RunReport report = ReportOf(run_);
    report.staged_only = options_.stage_only;
    if (change_.Changes() && !options_.stage_only) {
      report.catalog = change_.edit.address;
      report.definition = change_.catalog->Describe(change_.edit).value_or("");
    }
    const auto [blank, only_separators] = stager.empty_lines();
    if (blank > 0) report.notes.push_back(Counted(blank, "empty line") + " gave no row");
    if (only_separators > 0)
      report.notes.push_back(Counted(only_separators, "line") +
                             " of only separators gave a row of empty values each");
    std::ranges::move(stager.notes(), std::back_inserter(report.notes));
    return report;
  }

  /// Whether the run can be removed after a failure, as if it had never begun.
  bool LeftNoTrace() {
    if (journal_.state == RunState::kStaging) return true;
    if (arrivals_ == Arrivals::kLate || journal_.fenced || run_.IsRemote()) return false;
    const auto forward = ReplacementsOf(run_, Direction::kForward);
    const auto is_pending = [&](const Replacement& replacement) {
      return StandingOf(storage_, run_.root, replacement) == Standing::kPending;
    };
    // Going backward replaces nothing then, but clears drafts out of the table.
    return FinishSwap(unstoppable_, workspace_, run_, forward) &&
           std::ranges::all_of(forward, is_pending) &&
           ReplaceAll(unstoppable_, run_.root, ReplacementsOf(run_, Direction::kBackward));
  }

 private:
  static bool IsRefused(const Stager& stager) { return !stager.refusals().refused.empty(); }

  Status Stage(Stager& stager) {
    if (options_.plans != nullptr) {
      RC_TRY(stager.Stage(context_, *options_.plans, /*leaves_refused=*/false));
    } else {
      RC_TRY(run_.RemoveUnlisted(storage_));
    }
    if (journal_.state == RunState::kPublishing) {
      bool is_visible = journal_.files.empty() || journal_.fenced || run_.IsRemote();
      for (const Replacement& replacement : ReplacementsOf(run_, Direction::kForward)) {
        if (is_visible) break;
        RC_ASSIGN(const Standing standing, StandingOf(storage_, run_.root, replacement));
        is_visible = standing != Standing::kPending;
      }
      arrivals_ = is_visible ? Arrivals::kLate : Arrivals::kUncertain;
    }
    return CatchUp(context_, run_, change_, planner_, stager, arrivals_);
  }

  Status Publish(Publisher& publisher, Stager& stager) {
    RC_TRY(stager.AddCompanions(storage_));
    RC_TRY(publisher.Prepare(context_));
    RC_TRY(publisher.Check(context_));
    RC_TRY(context_.progress.CheckCancelled());

    // From here on, finishing is the quickest way to a clean stop.
    RC_TRY(publisher.Open(unstoppable_));
    RC_TRY(publisher.ReplaceFiles(unstoppable_));
    arrivals_ = Arrivals::kLate;
    RC_TRY(publisher.ApplyCatalog());
    RC_TRY(RegisterPartitions(run_, change_));
    RC_TRY(PublishLateArrivals(publisher, stager));
    RC_TRY(publisher.LiftFence());

    RC_TRY(AbortUploads(unstoppable_, run_));
    RC_TRY(run_.Tidy(storage_));
    journal_.state = RunState::kDone;
    RC_TRY(run_.Save(storage_));
    // The run is done, and a link that stays does no harm.
    std::ignore = workspace_.Conclude(run_);
    return {};
  }

  Status PublishLateArrivals(Publisher& publisher, Stager& stager) {
    journal_.published_ns = NowNanoseconds();
    // A copy shows its source as it was at one moment.
    if (!journal_.source.empty() && !journal_.switches) return {};
    const int64_t next_number = stager.next_number();
    RC_TRY(CatchUp(unstoppable_, run_, change_, planner_, stager, Arrivals::kLate));
    if (stager.next_number() == next_number) return {};
    RC_TRY(stager.AddCompanions(storage_));
    RC_TRY(run_.IsRemote() ? publisher.Prepare(unstoppable_) : run_.Save(storage_));
    RC_TRY(publisher.ReplaceFiles(unstoppable_, /*may_mix=*/true));
    return stager.Reconcile(unstoppable_);
  }

  const Context& context_;
  Progress unwatched_;
  Context unstoppable_;
  Storage& storage_;
  Workspace& workspace_;
  RunFolder& run_;
  Journal& journal_;
  Planner& planner_;
  const ExecuteOptions& options_;
  CatalogChange change_;
  Arrivals arrivals_ = Arrivals::kEarly;
};

}  // namespace

Result<RunReport> Execute(const Context& context, Workspace& workspace, RunFolder& run,
                          Planner& planner, const ExecuteOptions& options) {
  Execution execution(context, workspace, run, planner, options);
  Result<RunReport> report = execution.Run();
  if (report) return report;
  // What an earlier process staged is worth another try.
  if (options.plans != nullptr && execution.LeftNoTrace())
    return std::unexpected(GiveUp(context, workspace, run, std::move(report).error()));
  return std::unexpected(Unfinished(std::move(report).error(), run));
}

Status Abandon(const Context& context, const Workspace& workspace, RunFolder& run) {
  Storage& storage = context.storage;
  // This proves that the run is still ours.
  if (run.IsRemote()) RC_TRY(run.Save(storage));
  RC_TRY(AbortUploads(context, run));
  RC_TRY(run.Discard(storage));
  if (run.journal.made_target) RC_TRY(RemoveIfEmpty(storage, run.Target()));
  return workspace.Conclude(run);
}

Error Unfinished(Error cause, const RunFolder& run) {
  cause.kind = ErrorKind::kUnfinished;
  cause.state = fmt::format("run {} is unfinished{}; no data is lost", run.journal.id,
                            run.journal.fenced ? ", and the table may be fenced" : "");
  return cause;
}

Error GiveUp(const Context& context, const Workspace& workspace, RunFolder& run, Error cause) {
  if (Abandon(context, workspace, run)) return cause;
  const auto left = RunFolder::Load(context.storage, run.root, run.path, /*with_files=*/false);
  return !left && left.error().kind == ErrorKind::kNotFound ? cause
                                                            : Unfinished(std::move(cause), run);
}

}  // namespace recolumn
