// Starting the Python process that drives Spark.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/result.h"

namespace recolumn::cluster {

struct Driver {
  pid_t process = 0;  // It leads a group of its own, which Ctrl-C does not reach.
  int socket = -1;
};

/// An empty `python` is looked for in the environment.
Result<Driver> LaunchDriver(std::string python);

}  // namespace recolumn::cluster
