#include "format/orc/writer_options.h"

#include <algorithm>
#include <bit>

namespace recolumn::orc_format {

orc::WriterOptions WriterOptionsFor(const Compression& compression) {
  // The share of distinct values up to which text gets a dictionary, as in Hive and Spark.
  constexpr double kDictionaryThreshold = 0.8;
  constexpr uint64_t kLargestBlock = 256 << 10;
  // Chunks may be smaller than a file declares, and the library wants whole pieces in a block.
  const uint64_t block = std::bit_floor(std::min(compression.block_size, kLargestBlock));
  orc::WriterOptions options;
  const uint64_t piece = std::min(block, options.getMemoryBlockSize());
  options.setStripeSize(UINT64_MAX).setDictionaryKeySizeThreshold(kDictionaryThreshold);
  options.setCompression(compression.CanCompress()
                             ? static_cast<orc::CompressionKind>(compression.codec)
                             : orc::CompressionKind_NONE);
  // Left alone, it sets a megabyte aside for each stream.
  options.setCompressionBlockSize(block).setMemoryBlockSize(piece).setOutputBufferCapacity(piece);
  return options;
}

}  // namespace recolumn::orc_format
