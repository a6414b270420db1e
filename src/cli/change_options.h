// The options that the commands which write have in common.
#pragma once

#include <initializer_list>
#include <vector>

#include "api/change.h"
#include "cli/command.h"

namespace recolumn::cli {

Option TableOption();
Option WorkDirOption();
Option EngineOption();
std::vector<Option> ConversionOptions();
std::vector<Option> PublishingOptions();
Option TargetSizeOption();
Result<int64_t> ParseTargetSize(const Arguments& arguments);
std::vector<Option> FenceOptions();
Result<std::chrono::milliseconds> ParseWait(const Arguments& arguments, const std::string& name,
                                            std::chrono::milliseconds usual);
TableCall ParseTableCall(const Arguments& arguments);

/// What `alter`, `convert` and `repair` take besides their own.
std::vector<Option> ChangeOptionList();
Result<ChangeOptions> ParseChangeOptions(const Arguments& arguments);

std::vector<Option> Joined(std::initializer_list<std::vector<Option>> lists);

}  // namespace recolumn::cli
