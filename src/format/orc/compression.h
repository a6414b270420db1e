// ORC's compressed streams. Each chunk starts with three little-endian bytes: twice its length,
// plus one if it is stored as it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace recolumn::orc_format {

struct Compression {
  static constexpr size_t kHeaderBytes = 3;

  uint64_t codec = 0;       // An orc::CompressionKind.
  uint64_t block_size = 0;  // The most that a chunk may hold, which readers size their buffers by.

  /// No library at hand writes LZO, so its chunks are stored as they are.
  bool CanCompress() const;
  Result<std::string> Unpack(std::string_view stream, size_t most_bytes = size_t{1} << 30) const;
  std::string Pack(std::string_view plain) const;
};

}  // namespace recolumn::orc_format
