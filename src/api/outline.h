// What the user is asked to approve, and the checks that go into it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/catalog_only.h"
#include "api/runs.h"
#include "plan/planner.h"
#include "run/publisher.h"
#include "run/report.h"

namespace recolumn {

struct ChangeOptions {
  TableCall call;
  std::vector<std::string> engines;
  std::vector<CastSetting> settings;
  std::string rejects;  // A file that is to list every rejected value.
  bool no_fence = false;
  bool allow_reprocessing = false;  // New objects may send event notifications.
  bool stage_only = false;
  std::chrono::milliseconds fence_wait = PublishOptions().fence_wait;
  std::chrono::milliseconds lock_wait = PublishOptions().lock_wait;
};

struct ChangeOutline {
  struct Fence {
    double seconds = 0;
    std::vector<std::string> stops;
    std::vector<std::string> may_not_stop;
  };

  std::string location;
  std::string out;
  std::vector<std::string> changes;
  int64_t files_in_all = 0;
  int64_t files_to_write = 0;
  Work estimate;
  int64_t bytes_needed = 0;
  std::optional<int64_t> bytes_free;  // An object store has no limit.
  int64_t requests = 0;               // Roughly, to services.
  int64_t bytes_through_client = 0;   // Roughly, for an object store.
  std::string work_folder;
  std::string catalog;  // Its address, if it changes.
  bool switches = false;
  bool swaps = true;  // Readers see all new files at once.
  bool mixture_misleads = false;
  std::optional<Fence> fence;
  bool needs_refresh = false;  // Open Spark sessions do.
  std::vector<std::string> views;
  std::vector<QuarantinedFile> quarantined;
  std::vector<std::string> notes;
  std::vector<CatalogAlone> catalog_alone;
  bool counts_rows = true;  // Text has no footer that does.

  bool IsEmpty() const { return files_to_write == 0 && catalog.empty() && quarantined.empty(); }
};

/// Fills in what `outline` says of files, space and readers, and fails for whatever can be known to
/// stop the run. `workspace` is that of the table that is written.
Status CompleteOutline(const Context& context, const ChangeOptions& options,
                       const OpenedTable& table, const Workspace& workspace, const Recipe& recipe,
                       const FilePlans& plans, ChangeOutline& outline);

}  // namespace recolumn
