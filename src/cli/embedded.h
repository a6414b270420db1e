// The commands for a caller in the same process, which gets both their text and their JSON.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api/arrow_table.h"
#include "cli/perform.h"

namespace recolumn::cli {

struct Transcript {
  int status = 0;
  std::string text;
  std::string json;
};

/// Is shown the text so far, which is the plan, and says whether to go ahead.
using Approver = std::function<bool(const std::string& plan)>;

/// `values` go by the options' names, and a flag has none.
Transcript CallCommand(const std::string& name,
                       std::map<std::string, std::vector<std::string>> values, Progress& progress,
                       const Host& host, const Approver& approve);

/// The JSON is the TableInput, or an error as a command gives it.
Transcript CallGlueTable(ArrowSchema* schema, const ArrowTableRequest& request);

}  // namespace recolumn::cli
