// The buckets that the names of files number.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace recolumn {

struct Bucket {
  int64_t number = 0;
  bool by_spark = false;  // Spark and Hive name their files in different ways.

  static std::optional<Bucket> Named(std::string_view name, bool by_spark);

  auto operator<=>(const Bucket&) const = default;
};

}  // namespace recolumn
