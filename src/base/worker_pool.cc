#include "base/worker_pool.h"

#include <algorithm>
#include <new>

namespace recolumn {
namespace {

// How many loops enclose the body that this thread is running.
thread_local int current_depth = 0;

Status RunGuarded(const std::function<Status(size_t)>& body, size_t index) {
  try {
    return body(index);
  } catch (const std::bad_alloc&) {
    return Fail(ErrorKind::kStorage, "out of memory", "lower --threads or --memory");
  }
}

}  // namespace

struct WorkerPool::Loop {
  const std::function<Status(size_t)>& body;
  size_t count;
  size_t most_at_once;
  int depth;
  size_t next = 0;
  size_t running = 0;
  size_t failed_index = 0;
  Status status;

  bool HasWork() const { return status && next < count && running < most_at_once; }
};

WorkerPool::WorkerPool(int threads) { Widen(threads); }

void WorkerPool::Widen(int threads) {
  while (this->threads() < threads) workers_.emplace_back([this] { Work(); });
}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

Status WorkerPool::ForEach(size_t count, const std::function<Status(size_t)>& body,
                           size_t most_at_once) {
  Loop loop{.body = body,
            .count = count,
            .most_at_once = std::max<size_t>(most_at_once, 1),
            .depth = current_depth + 1};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  if (count > 1) changed_.notify_all();
  while (loop.HasWork() || loop.running > 0) {
    // While waiting, help only deeper loops: starting an outer body here would hold this one up.
    if (Loop* work = loop.HasWork() ? &loop : FindWork(loop.depth + 1)) {
      RunOne(*work, lock);
    } else {
      changed_.wait(lock);
    }
  }
  std::erase(loops_, &loop);
  return std::move(loop.status);
}

void WorkerPool::Work() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (Loop* loop = FindWork(0)) {
      RunOne(*loop, lock);
    } else {
      changed_.wait(lock);
    }
  }
}

WorkerPool::Loop* WorkerPool::FindWork(int least_depth) {
  Loop* outermost = nullptr;
  for (Loop* loop : loops_) {
    if (loop->HasWork() && loop->depth >= least_depth &&
        (outermost == nullptr || loop->depth < outermost->depth)) {
      outermost = loop;
    }
  }
  return outermost;
}

void WorkerPool::RunOne(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t index = loop.next++;
  ++loop.running;
  lock.unlock();
  const int outer_depth = std::exchange(current_depth, loop.depth);
  Status status = RunGuarded(loop.body, index);
  current_depth = outer_depth;
  lock.lock();
  if (!status && (loop.status || index < loop.failed_index)) {
    loop.status = std::move(status);
    loop.failed_index = index;
  }
  // This thread may go on to other work, so a turn that it frees is announced.
  const bool was_full = loop.running-- == loop.most_at_once;
  if (was_full || (loop.running == 0 && !loop.HasWork())) changed_.notify_all();
}

}  // namespace recolumn
