// Carrying out the work on one file.
#pragma once

#include <functional>

#include "base/memory_budget.h"
#include "base/progress.h"
#include "base/worker_pool.h"
#include "model/file_task.h"
#include "storage/storage.h"

namespace recolumn {

using RejectionListener = std::function<Status(const RejectedValue&)>;

struct TaskResources {
  Storage& storage;
  WorkerPool& pool;
  Progress& progress;  // Advances by the source's size.
  MemoryBudget& memory;
  int threads = 1;  // How many the task should try to keep busy.
  /// For a task with no output: hears of every rejected value, in order and on one thread.
  RejectionListener listener;
  /// Called when the task has only to wait for its file to become durable. May be empty.
  std::function<void()> before_waiting;
  int64_t band_memory = int64_t{128} << 20;  // For the buffers of one band. See band.h.
};

/// Leaves an output only if the result is kChanged.
Result<TaskResult> RunFileTask(const FileTask& task, const TaskResources& resources);

/// What the task would copy and encode, from footers alone. Rows may be left uncounted.
Result<Work> EstimateFileTask(const FileTask& task, Storage& storage);

}  // namespace recolumn
