#include "api/change.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/transactional.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "plan/rewrite.h"
#include "run/execute.h"
#include "run/trial.h"
#include "storage/folders.h"

namespace recolumn {

PlannedChange::PlannedChange(ChangeOptions options, TableRuns table, ChangeDraft draft)
    : options_(std::move(options)),
      table_(std::move(table)),
      draft_(std::move(draft)),
      planner_(std::make_unique<Planner>(draft_.recipe, draft_.past_runs)) {}

Result<PlannedChange> PlannedChange::Make(const Context& context, const ChangeOptions& options,
                                          TableRuns table, const Survey& survey,
                                          ChangeDraft draft) {
  RC_TRY(CheckCastSettings(draft.recipe.settings, NameableColumns(draft.recipe)));
  RC_TRY(AdmitTransactions(options, table.table, survey, draft));
  ChangeOutline outline{.location = survey.location,
                        .out = draft.copy ? draft.copy->location : "",
                        .changes = draft.summary,
                        .files_in_all = std::ssize(survey.files) + std::ssize(survey.unreadable),
                        .switches = draft.copy_request.switches,
                        .notes = draft.notes,
                        .catalog_alone = draft.catalog_alone};
  if (const auto& edit = draft.catalog_edit; edit && edit->before != edit->after) {
    if (draft.copy_request.as.empty()) RC_TRY(table.table.catalog->CanApply(*edit));
    outline.catalog = edit->address;
  }
  PlannedChange change(options, std::move(table), std::move(draft));
  change.outline_ = std::move(outline);
  if (!options.rejects.empty()) RC_TRY(change.PlaceRejects(context.storage));
  if (change.draft_.compaction) {
    change.ListCompacted();
  } else {
    RC_ASSIGN(change.plans_, change.planner_->Plan(survey));
  }
  RC_TRY(CompleteOutline(context, options, change.table_.table, change.workspace(),
                         change.draft_.recipe, change.plans_, change.outline_));
  return change;
}

void PlannedChange::ListCompacted() {
  compacted_ = std::make_unique<ShapePlan>(
      ShapePlan{.rewrite = std::make_shared<const Rewrite>(), .changes = true, .needs_swap = true});
  for (const CompactionJob& job : draft_.compaction->jobs) {
    for (const FileEntry& source : job.tasks.front().sources)
      plans_.files.push_back({.source = source, .shape = compacted_.get()});
    for (const MergeTask& task : job.tasks) {
      for (const auto& [is_copy, pieces] : task.segments) {
        for (const MergePiece& piece : pieces)
          outline_.estimate += {piece.rows, is_copy ? piece.bytes : 0, is_copy ? 0 : piece.bytes};
      }
    }
  }
}

Status PlannedChange::PlaceRejects(Storage& storage) {
  RC_ASSIGN(options_.rejects, ResolveLocation(storage, options_.rejects));
  const std::string& path = options_.rejects;
  RC_ASSIGN(const auto table, storage.Stat(outline_.location));
  const bool is_file = table && table->kind == PathInfo::Kind::kFile;
  std::vector<std::string> places = {is_file ? outline_.location : table_.workspace.root(),
                                     outline_.out, workspace().folder(), outline_.catalog};
  if (table_.table.catalog) {
    places.push_back(table_.table.catalog->address());
    std::ranges::copy(table_.table.definition->other_locations, std::back_inserter(places));
  }
  for (const std::string& place : places) {
    if (place.empty() || !IsWithin(path, place)) continue;
    return FailAt(ErrorKind::kUsage, path, "--rejects would write into the table",
                  "choose a file outside it");
  }
  RC_ASSIGN(const bool writable, storage.CanWrite(std::string(ParentOf(path))));
  if (writable) return {};
  return FailAt(ErrorKind::kUsage, path,
                "the folder of --rejects is missing or cannot be written to");
}

TableCall PlannedChange::UndoCall() const {
  const bool is_apart = Copies() && !outline_.switches;
  return {is_apart ? draft_.copy_request.out : options_.call.table, options_.call.work_dir};
}

Result<RunReport> PlannedChange::Try(const Context& context) const {
  if (draft_.compaction) {
    RunReport report{.files_removed = outline_.files_to_write, .work = outline_.estimate};
    for (const CompactionJob& job : draft_.compaction->jobs)
      report.files_changed += std::ssize(job.tasks);
    return report;
  }
  RC_ASSIGN(RunReport report, TryRun(context, draft_.recipe, plans_, Copies(), options_.rejects));
  if (report.rejections.refused.empty()) report.catalog = outline_.catalog;
  return report;
}

Journal PlannedChange::NewJournal() {
  const Recipe& recipe = draft_.recipe;
  const std::string& root = workspace().root();
  Journal journal{
      .started_ns = NowNanoseconds(),
      .summary = outline_.changes,
      .target = std::string(RelativeTo(Copies() ? outline_.out : outline_.location, root)),
      .source = Copies() ? outline_.location : "",
      .switches = outline_.switches,
      .needs_swap = draft_.compaction.has_value(),
      .no_fence = options_.no_fence,
      .recipe = recipe};
  if (table_.table.definition) journal.other_locations = table_.table.definition->other_locations;
  if (recipe.kind != Recipe::Kind::kRepair)
    journal.schemas.made = {SchemaDigest(recipe.columns_after)};
  if (recipe.kind == Recipe::Kind::kAlter)
    journal.schemas.replaced = {SchemaDigest(recipe.columns_before)};
  if (draft_.catalog_edit) journal.catalog = ForJournal(*draft_.catalog_edit, root);
  return journal;
}

Result<RunFolder> PlannedChange::Begin(const Context& context) {
  Storage& storage = context.storage;
  if (!plans_.files.empty()) {
    RC_TRY(table_.workspace.EncryptLike(plans_.files.front().source.path));
    if (Copies()) RC_TRY(workspace().EncryptLike(plans_.files.front().source.path));
  }
  // A plain copy only reads its source, which may be all that the user is allowed.
  if (!Copies() || outline_.switches) RC_TRY(table_.LockIfRemote());
  Journal journal = NewJournal();
  if (!Copies()) return workspace().Begin(std::move(journal), table_.runs);

  RC_ASSIGN(const auto existing, storage.Stat(outline_.out));
  journal.made_target = !existing && draft_.copy->is_folder;
  RC_TRY(MakeFolders(storage, draft_.copy->is_folder ? outline_.out : workspace().root()));
  if (workspace().root() != table_.workspace.root() || workspace().IsRemote())
    RC_TRY(workspace().Acquire());
  RC_ASSIGN(std::vector<RunFolder> earlier, workspace().Runs());
  RC_TRY(RefuseUnfinished(earlier, UndoCall()));
  std::ranges::copy(table_.runs, std::back_inserter(earlier));
  return workspace().Begin(std::move(journal), earlier);
}

Result<RunReport> PlannedChange::Apply(const Context& context) {
  if (outline_.IsEmpty()) return Try(context);
  if (outline_.bytes_free && outline_.bytes_needed > *outline_.bytes_free) {
    return FailAt(
        ErrorKind::kStorage, outline_.work_folder,
        fmt::format("there is no space left for the new files: they need about {}, and {} is free",
                    ByteSize(outline_.bytes_needed), ByteSize(*outline_.bytes_free)),
        "free some, for instance with `recolumn vacuum`, or name another --work-dir");
  }
  RC_ASSIGN(RunFolder run, Begin(context));
  // So that the source's history shows the copy, and its rollback does not reach past it.
  const bool is_linked = Copies() && workspace().folder() != table_.workspace.folder();
  if (is_linked) {
    const Status linked = table_.workspace.Link(run);
    // Until the switch, only this link leads from the table to its run.
    if (!linked && outline_.switches) {
      if (Abandon(context, workspace(), run)) return std::unexpected(linked.error());
      return std::unexpected(WithWaysOn(Unfinished(linked.error(), run),
                                        {draft_.copy_request.out, options_.call.work_dir}));
    }
  }
  if (draft_.compaction) {
    plans_ = {};
    if (const Status staged = StageCompaction(context, *draft_.compaction, run); !staged) {
      return std::unexpected(
          WithWaysOn(GiveUp(context, workspace(), run, staged.error()), UndoCall()));
    }
  }
  const ExecuteOptions options{
      &plans_,
      options_.rejects,
      options_.stage_only,
      {options_.fence_wait, UndoCall().Command("resume"), options_.lock_wait}};
  auto report = Execute(context, workspace(), run, *planner_, options);
  const bool remains =
      report ? !report->run.empty() : report.error().kind == ErrorKind::kUnfinished;
  if (is_linked && !remains) std::ignore = table_.workspace.Unlink(run);
  if (!report) return std::unexpected(WithWaysOn(std::move(report).error(), UndoCall()));
  return report;
}

}  // namespace recolumn
