// A stripe: its index streams, its data streams, and its footer, which lists them without offsets.
#pragma once

#include <cstdint>
#include <vector>

#include "format/orc/tail.h"

namespace recolumn::orc_format {

struct Stream {
  Message entry;
  uint64_t kind = 0;  // An orc::StreamKind.
  uint64_t column = 0;
  int64_t offset = 0;
  int64_t length = 0;
  bool is_index = false;
};

struct Stripe {
  Message entry;  // In the file's footer.
  Message footer;
  int64_t offset = 0;
  int64_t first_row = 0;  // From 0.
  int64_t rows = 0;
  std::vector<Stream> streams;
  std::vector<Message> encodings;  // One for each column.
};

/// The stripes without their footers. Each lies within the file.
Result<std::vector<Stripe>> ListStripes(const Tail& tail);

/// One of those, with its footer. Every stream lies within it, and belongs to one of the columns.
Result<Stripe> ReadStripe(FileReader& file, const Tail& tail, Stripe listed, size_t columns);

/// With its footer.
int64_t LengthOf(const Stripe& stripe);

}  // namespace recolumn::orc_format
