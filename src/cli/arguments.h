// From the command line to a command and its arguments.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.h"

namespace recolumn::cli {

struct Call {
  const Command* command = nullptr;  // Null if the user asked only for `text`.
  Arguments arguments{{}};
  std::string text;  // Help, or the version.
};

Result<Call> ParseCall(std::span<const Command> commands, std::span<const char* const> words);

/// "256MB" and "256MiB" are the same, as for --memory.
std::optional<int64_t> ParseSize(std::string text);

}  // namespace recolumn::cli
