// Threads that share loops.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/result.h"

namespace recolumn {

class WorkerPool {
 public:
  /// The caller of ForEach counts as one of `threads`.
  explicit WorkerPool(int threads);
  ~WorkerPool();

  int threads() const { return static_cast<int>(workers_.size()) + 1; }

  /// Grows to at least `threads`, for work that mostly waits. Not from inside a loop.
  void Widen(int threads);

  /// Calls `body` with 0 to count - 1, starting them in that order, and waits for all. After a
  /// failure no more are started, and the failure with the lowest index is returned.
  ///
  /// A body may call ForEach. Idle threads prefer the outermost loop, so many files run side by
  /// side, and the last or only one gets every thread. So do the threads beyond `most_at_once`.
  Status ForEach(size_t count, const std::function<Status(size_t)>& body,
                 size_t most_at_once = SIZE_MAX);

 private:
  struct Loop;

  void Work();
  Loop* FindWork(int least_depth);
  void RunOne(Loop& loop, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace recolumn
