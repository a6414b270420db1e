// The command line, from its words to its exit status.
#pragma once

#include <span>

namespace recolumn::cli {

int RunProgram(std::span<const char* const> words);

}  // namespace recolumn::cli
