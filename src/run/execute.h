// Taking a run from wherever it stands to the new table.
#pragma once

#include <string>

#include "plan/planner.h"
#include "run/publisher.h"
#include "run/report.h"

namespace recolumn {

struct ExecuteOptions {
  const FilePlans* plans = nullptr;  // Of a run that has just begun. With none, it is resumed.
  std::string rejects;
  bool stage_only = false;
  PublishOptions publishing;
};

/// A run that changes nothing, is refused, or fails before any reader can see it, is removed.
/// Otherwise a failure is kUnfinished.
Result<RunReport> Execute(const Context& context, Workspace& workspace, RunFolder& run,
                          Planner& planner, const ExecuteOptions& options);

/// Removes a run that has not touched the table.
Status Abandon(const Context& context, const Workspace& workspace, RunFolder& run);

/// `cause` as the failure of a run that has to be resumed or rolled back.
Error Unfinished(Error cause, const RunFolder& run);

/// Abandons the run. Gives `cause`, as the failure of an unfinished run if anything is left of it.
Error GiveUp(const Context& context, const Workspace& workspace, RunFolder& run, Error cause);

}  // namespace recolumn
