// How large input may be. docs/limits.md has them all.
#pragma once

#include <cstdint>

#include "base/result.h"

namespace recolumn {

/// Of one file, with the fields within them.
inline constexpr int64_t kMostColumns = 100'000;
inline constexpr int64_t kLargestParquetFooter = int64_t{256} << 20;
/// ORC's says nothing of each stripe's columns, and so stays far smaller.
inline constexpr int64_t kLargestOrcFooter = int64_t{32} << 20;

inline std::unexpected<Error> TooManyColumns() {
  return Fail(ErrorKind::kBadInput, "the file has more than 100,000 columns and fields",
              "move it out of the table");
}

inline std::unexpected<Error> FooterTooLarge(int64_t limit) {
  return Fail(ErrorKind::kBadInput,
              "the file's footer is larger than " + std::to_string(limit >> 20) + " MiB",
              "write it again with fewer row groups, or move it out of the table");
}

}  // namespace recolumn
