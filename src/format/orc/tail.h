// The end of an ORC file: the stripes' statistics, the footer, the postscript and its length.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/orc/compression.h"
#include "format/orc/message.h"
#include "storage/storage.h"

namespace recolumn::orc_format {

struct Tail {
  Message postscript;
  Message footer;
  Compression compression;
  int64_t content_end = 0;  // Where the stripes' statistics begin.

  static Result<Tail> Read(FileReader& file);

  Result<Message> ReadMessage(FileReader& file, int64_t offset, int64_t length) const;
  /// By stripe, and then by column. Old files have none.
  Result<std::vector<std::vector<Message>>> ReadStripeStatistics(FileReader& file) const;

  /// All that follows the last stripe.
  std::string Serialize(std::span<const std::vector<Message>> stripe_statistics) const;
};

/// The postscript that `end`, the end of a file, holds.
Result<Message> PostscriptOf(std::string_view end);

}  // namespace recolumn::orc_format
