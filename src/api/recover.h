// Finishing a run, and undoing one.
#pragma once

#include <optional>

#include "api/runs.h"
#include "run/publisher.h"
#include "run/report.h"

namespace recolumn {

struct RecoverRequest {
  TableCall call;
  bool no_fence = false;
  bool break_lock = false;
  std::chrono::milliseconds fence_wait = PublishOptions().fence_wait;
  std::chrono::milliseconds lock_wait = PublishOptions().lock_wait;
};

/// Holds a local table's lock from planning until it is destroyed, and a remote one's from Apply.
class PlannedRecovery {
 public:
  /// Finishes the unfinished run. One that was being rolled back is finished that way.
  static Result<PlannedRecovery> Resume(const Context& context, const RecoverRequest& request);
  /// Undoes the unfinished run, or else the latest that stands.
  static Result<PlannedRecovery> Rollback(const Context& context, const RecoverRequest& request);

  /// Empty if there is nothing to do.
  const std::optional<RunFolder>& run() const { return run_; }
  bool undoes() const { return undoes_; }

  /// Call it once.
  Result<RunReport> Apply(const Context& context);

 private:
  PlannedRecovery(RecoverRequest request, TableRuns table)
      : request_(std::move(request)), table_(std::move(table)) {}

  Status LockRemote(Storage& storage);

  static Result<PlannedRecovery> Plan(const Context& context, const RecoverRequest& request,
                                      bool undoes);

  RecoverRequest request_;
  TableRuns table_;
  std::optional<Workspace> copy_;  // Of the table that an --out run made.
  std::optional<RunFolder> run_;
  bool undoes_ = false;
};

}  // namespace recolumn
