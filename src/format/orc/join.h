// Puts files that hold the same rows, and other columns, side by side.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "format/orc/tail.h"
#include "format/splice.h"

namespace recolumn::orc_format {

/// Writes a file a stripe at a time. The bands are the C++ library's, and have one compression.
class BandJoiner {
 public:
  explicit BandJoiner(Splicer& out) : out_(out) {}

  /// Adds a stripe, if the files have rows.
  Status Add(const BandFiles& files);
  /// After at least one Add.
  Status Finish();

 private:
  Splicer& out_;
  std::optional<Tail> tail_;
  std::vector<Message> entries_;
  std::vector<std::vector<Message>> by_stripe_;
  int64_t rows_ = 0;
};

/// Writes one file with a stripe for each of the `groups` that has rows.
Status JoinBands(std::span<const BandFiles> groups, Splicer& out);

}  // namespace recolumn::orc_format
