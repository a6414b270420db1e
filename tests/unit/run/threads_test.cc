// Whole commands on many threads, above all for ThreadSanitizer.
#include <gmock/gmock.h>

#include "api/alter.h"
#include "api/check.h"
#include "api/compact.h"
#include "api/convert.h"
#include "api/recover.h"
#include "plan/compaction.h"
#include "support/sample_files.h"

namespace recolumn::testing {
namespace {

class Threads : public ::testing::Test {
 protected:
  RunReport Apply(Result<PlannedChange> change) { return change.value().Apply(context_).value(); }
  RunReport Retype(const std::string& type) {
    return Apply(PlanAlter(
        context_,
        {Options(), {"ALTER COLUMN plain TYPE " + type, "ALTER COLUMN other TYPE " + type}}));
  }
  RunReport Convert(const char* format) {
    return Apply(PlanConvert(context_, {Options(), format}));
  }
  RunReport Compact() { return Apply(PlanCompact(context_, {Options(), kDefaultTargetSize})); }
  [[nodiscard]] ChangeOptions Options() const { return {.call = {folder_ / "t"}}; }

  void ExpectRollsBack(int runs, const std::map<std::string, std::string>& before) {
    for (; runs > 0; --runs)
      PlannedRecovery::Rollback(context_, {Options().call}).value().Apply(context_).value();
    EXPECT_TRUE(ContentsOf(folder_ / "t") == before);
  }

  TemporaryFolder folder_;
  WorkerPool pool_{6};
  Progress progress_;
  Context context_{LocalStorage(), pool_, progress_};
};

TEST_F(Threads, ChangeMergeAndConvertParquetAndOrc) {
  for (uint64_t i = 0; i < 9; ++i)
    WriteSample(
        folder_ / fmt::format("t/p={}/{}", i % 3, i),
        {.seed = i, .rows = 300, .row_groups = 2, .dictionary = i % 2 == 0, .indexed = true});
  const auto before = ContentsOf(folder_ / "t");
  constexpr int64_t kRows = 9 * 600;
  EXPECT_EQ(Retype("decimal(30,2)").work.rows, kRows);
  EXPECT_EQ(Compact().work.rows, kRows);
  ExpectRollsBack(2, before);
  EXPECT_EQ(Convert("orc").work.rows, kRows);
  EXPECT_EQ(Retype("decimal(30,2)").work.rows, kRows);
  EXPECT_EQ(Compact().work.rows, kRows);
  EXPECT_EQ(Convert("parquet").work.rows, kRows);
  EXPECT_EQ(Check(context_, {.table = folder_ / "t", .scan = true}).value().rows, kRows);
  ExpectRollsBack(4, before);
}

TEST_F(Threads, GuessChangeAndConvertText) {
  std::string lines = "plain,other\n";
  for (int row = 0; row < 20'000; ++row) lines += fmt::format("{},{}\n", row, -row);
  for (int i = 0; i < 4; ++i) WriteBytes(folder_ / fmt::format("t/{}.csv", i), lines);
  const auto before = ContentsOf(folder_ / "t");
  EXPECT_EQ(Apply(PlanAlter(context_, {Options(), {"ALTER COLUMN other FIRST"}})).work.rows,
            80'000);
  EXPECT_EQ(Convert("parquet").work.rows, 80'000);
  ExpectRollsBack(2, before);
}

}  // namespace
}  // namespace recolumn::testing
