#include "base/worker_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>

namespace recolumn {
namespace {

TEST(WorkerPool, NestedLoopsRunEveryBodyOnce) {
  WorkerPool pool(4);
  std::vector<std::atomic<int>> runs(30 * 20);
  ASSERT_TRUE(pool.ForEach(30, [&](size_t outer) {
    return pool.ForEach(20, [&](size_t inner) -> Status {
      ++runs[outer * 20 + inner];
      return {};
    });
  }));
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(WorkerPool, ALoneOuterBodyGetsEveryThread) {
  WorkerPool pool(3);
  std::latch all_started(3);
  EXPECT_TRUE(pool.ForEach(1, [&](size_t) {
    return pool.ForEach(3, [&](size_t) -> Status {
      all_started.arrive_and_wait();
      return {};
    });
  }));
}

TEST(WorkerPool, ThreadsBeyondALoopsLimitHelpItsBodies) {
  WorkerPool pool(3);
  std::atomic<int> running = 0;
  const auto body = [&](size_t) {
    EXPECT_EQ(++running, 1);
    std::latch all_started(3);
    Status inner = pool.ForEach(3, [&](size_t) -> Status {
      all_started.arrive_and_wait();
      return {};
    });
    --running;
    return inner;
  };
  EXPECT_TRUE(pool.ForEach(20, body, /*most_at_once=*/1));
}

TEST(WorkerPool, ReturnsTheEarliestFailure) {
  WorkerPool pool(4);
  const Status status = pool.ForEach(1000, [](size_t index) -> Status {
    if (index >= 10) return Fail(ErrorKind::kStorage, std::to_string(index));
    return {};
  });
  ASSERT_FALSE(status);
  EXPECT_EQ(status.error().what, "10");
}

}  // namespace
}  // namespace recolumn
