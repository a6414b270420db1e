// The options that `ingest` and `export` have in common.
#pragma once

#include <cstdint>
#include <string>

#include "cli/command.h"

namespace recolumn::cli {

Option DriverOption();

/// 0 if the option is not given.
Result<int64_t> ParseCount(const Arguments& arguments, const std::string& name, int64_t most);

inline constexpr int64_t kMostBatchRows = 100'000'000;

}  // namespace recolumn::cli
