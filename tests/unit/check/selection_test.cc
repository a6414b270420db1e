#include "table/selection.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <optional>
#include <random>

#include "model/finding_codes.h"

namespace recolumn {
namespace {

const TableDefinition kTable{
    .partition_keys = {{"a", Type::Integer(32)}, {"b", Type::Integer(32)}},
    .partitions = {{{"7", "8"}, "/t/2023/05"}},
};

SurveyFilter Where(const std::string& predicate, const TableDefinition& table = kTable) {
  return FilterFor({.where = predicate}, "/t", table).value();
}

TEST(Selection, PrunesAFolderAsSoonAsItsKeysDecide) {
  const SurveyFilter filter = Where("a = 1 AND b > 2");
  EXPECT_TRUE(filter.enters("/t/a=1"));
  EXPECT_FALSE(filter.enters("/t/a=2"));
  EXPECT_FALSE(filter.enters("/t/a=1/b=2"));
  EXPECT_TRUE(filter.reads({"/t/a=01/b=10/file"}));
  EXPECT_FALSE(filter.reads({"/t/a=1/file"}));
}

TEST(Selection, TakesValuesFromRegisteredPartitions) {
  EXPECT_TRUE(Where("b = 8").enters("/t/2023"));
  EXPECT_TRUE(Where("b = 8").reads({"/t/2023/05/file"}));
  EXPECT_FALSE(Where("b = 5").enters("/t/2023/05"));
}

TEST(Selection, ReadsDatesWithAndWithoutQuotes) {
  const TableDefinition table{.partition_keys = {{"day", Type::Of(TypeKind::kDate)}}};
  for (const char* value : {"2024-03-09", "'2024-03-09'", "DATE '2024-03-09'", "\"2024-03-09\""}) {
    const SurveyFilter filter = Where(fmt::format("(day>={})", value), table);
    EXPECT_TRUE(filter.enters("/t/day=2024-03-09")) << value;
    EXPECT_FALSE(filter.enters("/t/day=2024-03-08")) << value;
  }
}

using Value = std::optional<int>;

/// A random predicate, and its truth by SQL's rules: 0 false, 1 NULL, 2 true.
std::pair<std::string, int> Draw(std::mt19937& random, Value a, Value b, int depth) {
  const unsigned form = random() % (depth == 0 ? 5 : 8);
  if (form >= 5) {
    const auto [left, x] = Draw(random, a, b, depth - 1);
    const auto [right, y] = Draw(random, a, b, depth - 1);
    if (form == 5) return {fmt::format("NOT {}", left), 2 - x};
    if (form == 6) return {fmt::format("({} AND {})", left, right), std::min(x, y)};
    return {fmt::format("({} OR {})", left, right), std::max(x, y)};
  }
  const auto [key, value] = random() % 2 == 0 ? std::pair("a", a) : std::pair("b", b);
  const int n = static_cast<int>(random() % 4) - 1;
  const auto truth = [&](bool holds) { return value ? 2 * holds : 1; };
  if (form == 0) return {fmt::format("{} IS NULL", key), value ? 0 : 2};
  if (form == 1) return {fmt::format("{}<={}", key, n), truth(value <= n)};
  if (form == 2) return {fmt::format("{} <> {}", key, n), truth(value != n)};
  if (form == 3) return {fmt::format("{} NOT IN ({}, 0)", key, n), truth(value != n && value != 0)};
  return {fmt::format("{} BETWEEN {} AND 1", key, n), truth(value >= n && value <= 1)};
}

TEST(Selection, FollowsThreeValuedLogicAndNeverPrunesAMatch) {
  std::mt19937 random(3);
  const auto draw = [&] {
    return random() % 4 == 0 ? Value() : static_cast<int>(random() % 4) - 1;
  };
  const auto text = [](Value v) { return v ? std::to_string(*v) : "__HIVE_DEFAULT_PARTITION__"; };
  for (int round = 0; round < 500; ++round) {
    const Value a = draw();
    const Value b = draw();
    const auto [predicate, truth] = Draw(random, a, b, 3);
    const SurveyFilter filter = Where(predicate);
    const std::string file = fmt::format("/t/a={}/b={}/file", text(a), text(b));
    EXPECT_EQ(filter.reads({file}), truth == 2) << predicate << " on " << file;
    EXPECT_TRUE(truth != 2 || filter.enters("/t/a=" + text(a))) << predicate << " on " << file;
  }
}

TEST(Selection, SinceTakesAgesAndTimes) {
  constexpr int64_t kSecond = 1'000'000'000;
  EXPECT_EQ(ParseSince("30m", 0).value(), -1800 * kSecond);
  EXPECT_EQ(ParseSince(" 7 D", 0).value(), -7 * 86'400 * kSecond);
  EXPECT_EQ(ParseSince("1970-01-02", 0).value(), 86'400 * kSecond);
  EXPECT_EQ(ParseSince("1970-01-01T02:00:00+01:00", 0).value(), 3600 * kSecond);
  EXPECT_LT(ParseSince("4000000000w", 0).value(), 0);
  for (const char* text : {"", "24", "h", "-1h", "03/04/2024"})
    EXPECT_FALSE(ParseSince(text, 0)) << text;
}

TEST(Selection, SelectsFieldsAboveAndBelow) {
  const Selection selection{.columns = {{"s", "X"}}};
  EXPECT_TRUE(selection.Selects({"S"}));
  EXPECT_TRUE(selection.Selects({"s", "x", "element"}));
  EXPECT_FALSE(selection.Selects({"s", "y"}));
}

TEST(FindingCodes, EachEntryIsAtItsPlaceWithACodeOfItsOwn) {
  EXPECT_EQ(Explanations().back().id, FindingCode::kGuessedText);
  for (const Explanation& entry : Explanations()) {
    EXPECT_EQ(&ExplanationOf(entry.id), &entry);
    EXPECT_EQ(ParseFindingCode(entry.code).value(), entry.id);
  }
}

}  // namespace
}  // namespace recolumn
