// Giving a command what it works with, and running it.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace recolumn::cli {

/// What a caller in Python brings along.
struct Host {
  std::string python;     // Its interpreter.
  int spark_socket = -1;  // Where its SparkSession answers, if it passed one.
};

/// --threads and --memory.
std::vector<Option> ResourceOptions();
/// --spark, --spark-conf and --jars.
std::vector<Option> SparkOptions();

/// Prints a failure too.
ExitStatus Perform(const Command& command, const Arguments& arguments, Progress& progress,
                   Console& console, const Host& host = {});

/// Prints a failure as text and as JSON.
ExitStatus Report(const Error& error, Console& console);

}  // namespace recolumn::cli
