#include "run/publisher.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/path.h"
#include "run/swap.h"
#include "table/listing.h"

namespace recolumn {
namespace {

// The rows of a file that another writer has replaced or removed must not come back in a merged
// one.
Status RequireWholeBatches(const Context& context, const RunFolder& run, bool is_untouched) {
  const std::vector<JournalEntry>& entries = run.journal.files;
  return context.pool.ForEach(
      run.journal.recipe.IsOneForOne() ? 0 : entries.size(), [&](size_t i) -> Status {
        if (entries[i].batch == 0 || entries[i].before.path.empty()) return {};
        RC_ASSIGN(const Standing standing,
                  StandingOf(context.storage, run.root,
                             ReplacementOf(run, entries[i], Direction::kForward)));
        if (standing == Standing::kPending || (standing == Standing::kDone && !is_untouched))
          return {};
        return FailAt(ErrorKind::kConflict, run.InTable(entries[i].before.path),
                      "another writer has changed this file during the run",
                      "start again from the table as it is now");
      });
}

bool IsRenamed(const JournalEntry& entry) {
  return entry.role == JournalEntry::Role::kData && !entry.before.path.empty() &&
         entry.before.path != entry.after.path;
}

}  // namespace

Publisher::Publisher(Workspace& workspace, RunFolder& run, CatalogChange change,
                     Direction direction, PublishOptions options)
    : workspace_(workspace),
      run_(run),
      change_(direction == Direction::kForward ? std::move(change) : change.Reversed()),
      direction_(direction),
      options_(std::move(options)) {}

Status Publisher::Hold(const Context& context) {
  if (!run_.journal.recipe.transactional || transactions_) return {};
  if (!change_.catalog) return NoMetastoreToAsk();
  RC_ASSIGN(transactions_, change_.catalog->OpenTransactions());
  RC_TRY(transactions_->Lock(options_.lock_wait, context.progress));
  return RequireQuiet(context);
}

Status Publisher::RequireQuiet(const Context& context) const {
  if (!transactions_) return {};
  const SurveyFilter only_folders{.reads = [](const FileEntry&) { return false; },
                                  .other_locations = run_.journal.other_locations,
                                  .may_be_missing = true};
  RC_ASSIGN(const Listing listing, ListTable(context.storage, context.pool, context.progress,
                                             run_.Target(), only_folders));
  return transactions_->RequireQuiet(listing.survey.folders);
}

Status Publisher::Recover(const Context& context) {
  if (run_.IsRemote()) {
    // From here on, the journal refuses the writes of a process that only seemed dead.
    ++run_.journal.takeovers;
    RC_TRY(run_.Save(context.storage));
    return RecoverObjects(context, run_);
  }
  const bool was_undoing = run_.journal.state == RunState::kRollingBack;
  return FinishSwap(context, workspace_, run_,
                    ReplacementsOf(run_, was_undoing ? Direction::kBackward : Direction::kForward));
}

Status Publisher::Prepare(const Context& context) {
  if (!run_.IsRemote()) return {};
  RC_TRY(run_.Save(context.storage));
  ObjectStore* store = context.storage.ObjectsAt(run_.path);
  if (store == nullptr) return DraftAll(context, run_.root, ReplacementsOf(run_, direction_));
  if (!objects_) objects_ = std::make_unique<ObjectPublisher>(run_, direction_, *store);
  return objects_->Prepare(context);
}

bool Publisher::MayMix() const {
  const Journal& journal = run_.journal;
  return journal.no_fence || journal.fenced || fences_ || !journal.needs_swap;
}

Status Publisher::Check(const Context& context) {
  const Journal& journal = run_.journal;
  RC_TRY(change_.Check());
  const bool renames = std::ranges::any_of(journal.files, IsRenamed);
  const bool in_place = journal.source.empty();
  const bool is_exposed =
      in_place ? renames || journal.recipe.transactional || journal.needs_swap ||
                     (change_.Changes() && MisleadsHalfway(journal.recipe, !journal.files.empty()))
               : journal.switches && !journal.recipe.partition_keys.empty();
  fences_ = journal.fenced && IsUnfinished(journal.state);
  if (is_exposed && change_.catalog && !journal.no_fence && !fences_) {
    RC_ASSIGN(const CatalogFacts facts, change_.catalog->Facts());
    fences_ = !facts.fenced_readers.empty();
  }
  // In an object store even one file is there twice while it gets its new name.
  const bool doubles = renames && context.storage.ObjectsAt(run_.path) != nullptr;
  const bool mixes = doubles || (journal.needs_swap && TotalsOf(journal.files).files_changed > 1);
  if (run_.IsRemote() && mixes && !fences_ && !journal.no_fence) return CannotSwap(run_.Target());
  return fences_ || change_.Changes() ? change_.catalog->TryWriting(change_.edit) : Status();
}

Status Publisher::Open(const Context& context) {
  Journal& journal = run_.journal;
  const RunState earlier = journal.state;
  const bool was_fenced = journal.fenced && IsUnfinished(earlier);
  journal.state =
      direction_ == Direction::kForward ? RunState::kPublishing : RunState::kRollingBack;
  journal.fenced = fences_;
  RC_TRY(run_.Save(context.storage));
  if (!fences_) return {};
  RC_TRY(change_.catalog->RaiseFence(
      change_.edit,
      fmt::format("recolumn run {} is changing this table. If it has stopped, run: {}", journal.id,
                  options_.resume_command)));
  if (!journal.files.empty()) std::this_thread::sleep_for(options_.fence_wait);
  // The compactor does not ask for the lock, and only the fence has held it off.
  Status quiet = RequireQuiet(context);
  if (quiet && earlier == RunState::kStaging)
    quiet = RequireWholeBatches(context, run_, /*is_untouched=*/true);
  if (quiet || was_fenced) return quiet;
  RC_TRY(change_.catalog->LiftFence(change_.edit));
  journal.state = earlier;
  journal.fenced = false;
  RC_TRY(run_.Save(context.storage));
  return quiet;
}

Status Publisher::ReplaceFiles(const Context& context, bool may_mix) {
  RC_TRY(ConfirmHold());
  if (direction_ == Direction::kForward)
    RC_TRY(RequireWholeBatches(context, run_, /*is_untouched=*/false));
  Status replaced =
      ReplaceUnderHold({context.storage, context.pool,
                        transactions_ ? transactions_->watch() : context.progress, context.memory},
                       may_mix);
  // A lost lock is the better explanation of a failure.
  RC_TRY(ConfirmHold());
  return replaced;
}

Status Publisher::ApplyCatalog() const {
  RC_TRY(ConfirmHold());
  return change_.Apply();
}

Status Publisher::ReplaceUnderHold(const Context& context, bool may_mix) {
  if (objects_) {
    const Status committed = objects_->Commit(context);
    // With the new versions written down, nothing has to be recognised by its bytes.
    const Status saved = run_.Save(context.storage);
    return committed ? saved : committed;
  }
  if (run_.IsRemote()) return ReplaceAll(context, run_.root, ReplacementsOf(run_, direction_));
  std::vector<Replacement> pending;
  int data_files = 0;
  bool all_are_pending = true;
  for (Replacement& replacement : ReplacementsOf(run_, direction_)) {
    RC_ASSIGN(const Standing standing, StandingOf(context.storage, run_.root, replacement));
    if (standing == Standing::kDone || standing == Standing::kOvertaken) {
      all_are_pending = false;
      continue;
    }
    if (!replacement.is_companion) ++data_files;
    pending.push_back(std::move(replacement));
  }
  if (data_files > 1) {
    RC_ASSIGN(const bool swapped, Swap(context, workspace_, run_, pending));
    if (swapped && all_are_pending) return {};
    if (!swapped && !may_mix && !MayMix()) return CannotSwap(run_.Target());
  }
  // Those that are done may not be durable yet.
  return ReplaceAll(context, run_.root, ReplacementsOf(run_, direction_));
}

Status Publisher::LiftFence() const {
  return fences_ ? change_.catalog->LiftFence(change_.edit) : Status();
}

bool MisleadsHalfway(const Recipe& recipe, bool changes_files) {
  // With no partitions and no files, the definition changes in one step.
  if (recipe.partition_keys.empty() && !changes_files) return false;
  return std::ranges::any_of(recipe.edits, [](const Edit& edit) {
    return edit.kind != Edit::Kind::kAdd && edit.kind != Edit::Kind::kComment;
  });
}

std::unexpected<Error> CannotSwap(const std::string& folder) {
  const char* better =
      SchemeOf(folder).empty()
          ? "keep the work folder on the table's file system, and every partition in its folder"
          : "name the table by its glue:// or hive:// address";
  return FailAt(
      ErrorKind::kRefused, folder,
      "this table can be neither switched in one step nor fenced, and a query would misread a "
      "mixture of old and new files",
      fmt::format("{}, or write a copy with --out, or stop the readers and pass --no-fence",
                  better));
}

}  // namespace recolumn
