// The program's side of one of Spark's tasks.
#pragma once

#include "cluster/channel.h"

namespace recolumn {

/// Reads one job, carries it out on so many cores, and sends its answer. A job's own failure is
/// its answer.
Status ServeJob(const cluster::Channel& channel, int cores);

}  // namespace recolumn
