#include "api/runs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "table/listing.h"

namespace recolumn {
namespace {

// Enough requests at once to hide their latency.
constexpr int kRemoteThreads = 32;

bool Overlap(const std::string& a, const std::string& b) {
  return IsWithin(a, b) || IsWithin(b, a);
}

std::unexpected<Error> NoSuchTable(const std::string& location) {
  return FailAt(ErrorKind::kNotFound, location, "there is no such file or folder",
                "name a table's folder, one of its files, or a .sql file");
}

// A run may have given a lone file a new name, or have removed the copy that it made.
Result<TableRuns> FindMissingTable(Storage& storage, const TableCall& call, OpenedTable table) {
  for (const std::string_view folder :
       {std::string_view(table.location), ParentOf(table.location)}) {
    auto workspace = WorkspaceFor(storage, TableRootOf(folder), call.work_dir);
    if (!workspace) continue;
    RC_ASSIGN(std::vector<RunFolder> runs, workspace->Runs());
    if (std::ranges::contains(runs, table.location, &RunFolder::Target)) {
      return TableRuns{call, std::move(table), *std::move(workspace)};
    }
  }
  return NoSuchTable(table.location);
}

Result<TableRuns> FindTable(Storage& storage, const TableCall& call) {
  RC_ASSIGN(OpenedTable table, OpenTable(storage, call.table));
  RC_ASSIGN(const auto info, storage.Stat(table.location));
  // In an object store, a table with no files has no folder.
  const bool may_be_missing = table.definition && (storage.ObjectsAt(table.location) != nullptr ||
                                                   !table.definition->other_locations.empty());
  if (!info && !may_be_missing) return FindMissingTable(storage, call, std::move(table));
  const bool is_folder = !info || info->kind == PathInfo::Kind::kFolder;
  const std::string root = TableRootOf(is_folder ? table.location : ParentOf(table.location));
  RC_ASSIGN(Workspace workspace, WorkspaceFor(storage, root, call.work_dir));
  return TableRuns{call, std::move(table), std::move(workspace)};
}

// A column that the table has got back by other means must not be dropped or renamed away again.
void ForgetUndoneRuns(std::vector<PastRun>& runs, const Type& declared) {
  if (runs.empty()) return;
  const Type latest = runs.back().recipe.columns_after;
  const auto is_undone = [&](const Edit& edit) {
    return (edit.kind == Edit::Kind::kDrop || edit.kind == Edit::Kind::kRename) &&
           FindField(declared, edit.path) != nullptr && FindField(latest, edit.path) == nullptr;
  };
  std::erase_if(
      runs, [&](const PastRun& run) { return std::ranges::any_of(run.recipe.edits, is_undone); });
}

class HeldTable final : public Lock {
 public:
  explicit HeldTable(Workspace workspace) : workspace_(std::move(workspace)) {}

 private:
  Workspace workspace_;
};

}  // namespace

std::string TableCall::Command(std::string_view verb) const {
  std::string command = fmt::format("recolumn {} {}", verb, ShellWord(table));
  return work_dir.empty() ? command : command + " --work-dir " + ShellWord(work_dir);
}

bool TableRuns::Concerns(const RunFolder& run) const {
  const std::string& source = run.journal.source;
  return Overlap(run.Target(), table.location) ||
         (!source.empty() && Overlap(source, table.location));
}

std::vector<PastRun> PastRunsOf(const std::vector<RunFolder>& runs, const OpenedTable& table) {
  std::vector<PastRun> past;
  for (const RunFolder& run : runs) {
    const Journal& journal = run.journal;
    const bool stands = journal.state == RunState::kDone || journal.state == RunState::kVacuumed;
    if (stands && journal.recipe.kind <= Recipe::Kind::kCatalogOnly &&
        IsWithin(table.location, run.Target())) {
      past.push_back({journal.id, journal.recipe, journal.schemas});
    }
  }
  if (table.definition) ForgetUndoneRuns(past, table.definition->columns);
  return past;
}

Result<Workspace> WorkspaceFor(Storage& storage, const std::string& root,
                               const std::string& work_dir) {
  if (work_dir.empty()) return Workspace::For(storage, root, "");
  RC_ASSIGN(const std::string resolved, ResolveLocation(storage, work_dir));
  const bool is_reachable = SchemeOf(resolved) == SchemeOf(root);
  if (!is_reachable) {
    return FailAt(ErrorKind::kUsage, resolved,
                  "--work-dir has to be on the same kind of storage as the table that is written");
  }
  if (IsWithin(resolved, root)) {
    return FailAt(ErrorKind::kUsage, resolved,
                  fmt::format("--work-dir lies inside the table's folder {}, where readers would "
                              "count its rows twice",
                              root),
                  "choose a place outside it");
  }
  return Workspace::For(storage, root, resolved);
}

Status TableRuns::LockIfRemote(bool breaks) {
  if (!workspace.IsRemote()) return {};
  if (!runs.empty() && runs.back().root == workspace.root())
    RC_TRY(workspace.EncryptLike(runs.back().JournalPath()));
  if (Status locked = workspace.Acquire(breaks); !locked) {
    const auto is_unfinished = [](const RunFolder& run) { return IsUnfinished(run.journal.state); };
    if (std::ranges::any_of(runs, is_unfinished)) {
      locked.error().kind = ErrorKind::kUnfinished;
      locked.error().state = "a run is unfinished, and this command changed nothing";
    }
    return locked;
  }
  RC_ASSIGN(const std::vector<RunFolder> now, workspace.Runs());
  const auto state_of = [](const RunFolder& run) { return std::pair(run.path, run.journal.state); };
  if (std::ranges::equal(runs, now, {}, state_of, state_of)) return {};
  return FailAt(ErrorKind::kConflict, workspace.root(),
                "another recolumn has changed the table since this plan was made", "run again");
}

Result<TableRuns> OpenRuns(const Context& context, const TableCall& call, Access access) {
  RC_ASSIGN(TableRuns opened, FindTable(context.storage, call));
  if (opened.workspace.IsRemote()) {
    if (context.pool.threads() > 1) context.pool.Widen(kRemoteThreads);
  } else if (access != Access::kRead) {
    const Status locked = opened.workspace.Acquire();
    if (!locked && locked.error().kind != ErrorKind::kNotFound) RC_TRY(locked);
    // The process that held the lock may have changed the definition.
    RC_ASSIGN(opened.table, OpenTable(context.storage, call.table));
  }
  RC_ASSIGN(opened.runs, opened.workspace.Runs());
  if (access == Access::kChange) RC_TRY(RefuseUnfinished(opened.runs, call));
  return opened;
}

Status RefuseUnfinished(const std::vector<RunFolder>& runs, const TableCall& call) {
  for (const RunFolder& run : runs) {
    if (!IsUnfinished(run.journal.state)) continue;
    Error error = WithWaysOn({.kind = ErrorKind::kUnfinished,
                              .what = fmt::format("run {} is unfinished", run.journal.id),
                              .where = run.path,
                              .state = "this command changed nothing"},
                             call);
    if (run.IsRemote()) error.next += "; add --break-lock if its process was killed";
    return std::unexpected(std::move(error));
  }
  return {};
}

Error WithWaysOn(Error error, const TableCall& call) {
  if (error.kind != ErrorKind::kUnfinished) return error;
  if (!error.next.empty()) error.next += "; then ";
  error.next += fmt::format("finish it with `{}`, or undo it with `{}`", call.Command("resume"),
                            call.Command("rollback"));
  return error;
}

Result<std::unique_ptr<Lock>> LockForCatalogWrite(const Context& context,
                                                  const OpenedTable& table) {
  RC_ASSIGN(TableRuns opened, OpenRuns(context, {table.name}, Access::kChange));
  RC_TRY(opened.LockIfRemote());
  return std::make_unique<HeldTable>(std::move(opened.workspace));
}

}  // namespace recolumn
