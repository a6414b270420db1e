// Findings at the terminal and as JSON.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "model/finding.h"

namespace recolumn::cli {

Option IgnoreOption();
Result<std::vector<FindingCode>> ParseIgnored(const Arguments& arguments);

/// Each finding is followed by an empty line. Known ones are left out. Files are shown relative to
/// `location`.
void PrintFindings(Console& console, std::span<const Finding> findings,
                   const std::string& location);

/// An array.
nlohmann::ordered_json FindingsJson(std::span<const Finding> findings);

}  // namespace recolumn::cli
