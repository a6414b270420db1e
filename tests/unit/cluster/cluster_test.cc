#include <gmock/gmock.h>

#include <random>

#include "cluster/balance.h"
#include "cluster/wire.h"
#include "model/file_task.h"

namespace recolumn::cluster {
namespace {

TEST(Balance, GivesEachItemOnceToBundlesOfLikeWeight) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::vector<int64_t> weights(random() % 200);
    for (int64_t& weight : weights) weight = 1 + random() % 1000;
    const int slots = 1 + random() % 8;
    std::vector<int> times(weights.size());
    for (const Wave& wave : Balance(weights, slots, 1 + random() % 5000)) {
      std::vector<int64_t> loads(wave.size());
      for (size_t i = 0; i < wave.size(); ++i) {
        for (const size_t item : wave[i]) {
          ++times[item];
          loads[i] += weights[item];
        }
      }
      ASSERT_GT(std::ranges::min(loads), 0);
      ASSERT_LE(std::ranges::max(loads) - std::ranges::min(loads), std::ranges::max(weights));
    }
    ASSERT_THAT(times, testing::Each(1));
  }
}

std::vector<FileTask> SampleTasks() {
  const Type stored = Type::Struct({{"a\xff", Type::Array(Type::Decimal(9, 2))}});
  const auto rewrite = std::make_shared<const Rewrite>(
      Rewrite{.stored = stored,
              .mapping = IdentityMapping(stored),
              .options = {{3, {.null_if = {"N/A"}}}},
              .text = TextShape{.dialect = {.null_text = std::nullopt}}});
  return {{{"/t/a", {1, 2, "tag"}}, rewrite, "/new-1"}, {{"/t/b"}, rewrite}, {}};
}

TEST(Wire, KeepsValuesAndWhatIsShared) {
  const std::vector<FileTask> sent = SampleTasks();
  const std::string bytes = ToWire(sent);
  WireReader reader(bytes);
  const auto tasks = FromWire<std::vector<FileTask>>(reader).value();
  ASSERT_EQ(tasks.size(), 3);
  EXPECT_EQ(tasks[0].source.version, sent[0].source.version);
  EXPECT_EQ(tasks[0].rewrite->mapping, sent[0].rewrite->mapping);
  EXPECT_EQ(tasks[0].rewrite->options, sent[0].rewrite->options);
  EXPECT_EQ(tasks[0].rewrite->text, sent[0].rewrite->text);
  EXPECT_EQ(tasks[0].rewrite, tasks[1].rewrite);
  EXPECT_EQ(tasks[2].rewrite, nullptr);
}

TEST(Wire, NoticesEveryCut) {
  const std::string bytes = ToWire(SampleTasks());
  for (size_t length = 0; length < bytes.size(); ++length) {
    WireReader reader(std::string_view(bytes).substr(0, length));
    EXPECT_FALSE(FromWire<std::vector<FileTask>>(reader)) << length;
  }
}

}  // namespace
}  // namespace recolumn::cluster
