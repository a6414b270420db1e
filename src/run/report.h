// What a run did, or would do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "journal/run_folder.h"
#include "model/file_task.h"

namespace recolumn {

struct QuarantinedFile {
  std::string path;
  std::string kept;  // Empty in a dry run.
  std::optional<int64_t> rows;
  std::string reason;
};

struct RunReport {
  std::string run;  // Empty if nothing was changed.
  std::string folder;
  bool rolled_back = false;
  bool staged_only = false;
  int64_t files_changed = 0;
  int64_t files_renamed = 0;
  int64_t files_removed = 0;  // With no one file in their place.
  Work work;
  int64_t kept_bytes = 0;
  bool keeps_dropped_data = false;
  std::string catalog;     // The address of the definition that changed, if one did.
  std::string definition;  // What the user may have to carry elsewhere.
  Rejections rejections;   // If any value is refused, nothing was changed.
  std::vector<QuarantinedFile> quarantined;
  std::vector<std::string> notes;
};

/// From the journal's entries.
RunReport ReportOf(const RunFolder& run);

}  // namespace recolumn
