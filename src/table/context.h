// What every command works with.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/progress.h"
#include "base/worker_pool.h"
#include "storage/storage.h"

namespace recolumn {

namespace cluster {
class Cluster;
}

inline constexpr int64_t kDefaultMemory = int64_t{512} << 20;

/// While one thread waits for the disk, the other has the core.
inline int ThreadsFor(int cores, int64_t memory) {
  // What one thread needs for its pages, codecs and footers.
  constexpr int64_t kMemoryPerThread = int64_t{24} << 20;
  return static_cast<int>(std::min<int64_t>(2 * cores, memory / kMemoryPerThread));
}

struct Context {
  Storage& storage;
  WorkerPool& pool;
  Progress& progress;
  int64_t memory = kDefaultMemory;
  cluster::Cluster* cluster = nullptr;  // If it is set, the work on files is done there.
};

}  // namespace recolumn
