#include "schema/bucket.h"

#include <charconv>

namespace recolumn {
namespace {

std::optional<int64_t> NumberIn(std::string_view digits) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size()
             ? std::optional<int64_t>(number)
             : std::nullopt;
}

/// "000003_0", with any ending, or "20240309_120000_00001_abcde_bucket-00003" from old Presto.
std::optional<int64_t> HiveBucketOf(std::string_view name) {
  constexpr std::string_view kPresto = "_bucket-";
  if (const size_t mark = name.find(kPresto); mark != std::string_view::npos) {
    name.remove_prefix(mark + kPresto.size());
    return NumberIn(name.substr(0, name.find_first_of("-_.")));
  }
  if (!name.starts_with('0') || !name.contains('_')) return std::nullopt;
  return NumberIn(name.substr(0, name.find('_')));
}

/// "part-00000-<uuid>_00003.c000.snappy.parquet".
std::optional<int64_t> SparkBucketOf(std::string_view name) {
  if (!name.contains('_')) return std::nullopt;
  name.remove_prefix(name.rfind('_') + 1);
  return NumberIn(name.substr(0, name.find('.')));
}

}  // namespace

std::optional<Bucket> Bucket::Named(std::string_view name, bool by_spark) {
  return (by_spark ? SparkBucketOf : HiveBucketOf)(name).transform(
      [&](int64_t number) { return Bucket{number, by_spark}; });
}

}  // namespace recolumn
