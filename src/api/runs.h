// A table together with the record of its runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api/open_table.h"
#include "journal/workspace.h"
#include "plan/replay.h"
#include "table/context.h"

namespace recolumn {

/// A table as the user names it.
struct TableCall {
  std::string table;
  std::string work_dir;  // Empty for the place beside the table.

  /// "recolumn rollback ./orders", ready for a shell.
  std::string Command(std::string_view verb) const;
};

struct TableRuns {
  TableCall call;
  OpenedTable table;
  Workspace workspace;
  std::vector<RunFolder> runs;  // Oldest first, without their files.

  /// Whether the run covers some of this table's location, or made a copy of it.
  bool Concerns(const RunFolder& run) const;

  /// A remote lock is a file, and outlives a process that is killed, so it is taken only once there
  /// is something to write. Fails if another run has come or moved on since these were listed.
  Status LockIfRemote(bool breaks = false);
};

/// The finished alters that covered all of the table's location, and still stand.
std::vector<PastRun> PastRunsOf(const std::vector<RunFolder>& runs, const OpenedTable& table);

enum class Access {
  kRead,
  kRecover,  // Takes a local table's lock, which the result holds.
  kChange,   // The same, and fails while a run is unfinished.
};

Result<TableRuns> OpenRuns(const Context& context, const TableCall& call, Access access);

/// The same for a place that need not exist yet, such as the target of --out. Takes no lock.
Result<Workspace> WorkspaceFor(Storage& storage, const std::string& root,
                               const std::string& work_dir);

Status RefuseUnfinished(const std::vector<RunFolder>& runs, const TableCall& call);

/// Adds to a kUnfinished failure the two commands that end it.
Error WithWaysOn(Error error, const TableCall& call);

/// For a command that changes only the catalog: fails while a run is under way or unfinished.
Result<std::unique_ptr<Lock>> LockForCatalogWrite(const Context& context, const OpenedTable& table);

}  // namespace recolumn
