// Reads a chunk with the Parquet library's own reader.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "format/parquet/footer.h"
#include "model/value_batch.h"

namespace recolumn::parquet_format {

/// Small enough that a batch stays in the processor's cache from decoding to encoding.
inline constexpr int64_t kBatchLevels = 2048;

int64_t CountLevel(std::span<const int16_t> levels, int16_t wanted);

/// A stretch of a column: a slot for every value, NULL and empty list.
struct Slots {
  size_t count = 0;
  std::span<const int16_t> definition;  // Empty if the leaf has no such levels.
  std::span<const int16_t> repetition;
  const ValueBatch* values = nullptr;  // Of the slots that hold one.

  int16_t DefinitionAt(size_t slot) const { return definition.empty() ? 0 : definition[slot]; }
  int16_t RepetitionAt(size_t slot) const { return repetition.empty() ? 0 : repetition[slot]; }
  int64_t CountRowStarts() const { return repetition.empty() ? count : CountLevel(repetition, 0); }
};

/// No stretch spans two pages. Checksums and the counts of slots and rows are checked.
class ChunkReader {
 public:
  static Result<std::unique_ptr<ChunkReader>> Open(const Chunk& chunk);
  virtual ~ChunkReader() = default;

  /// False at the end. The stretch lasts until the next call.
  virtual Result<bool> Next(Slots& slots) = 0;
};

using SlotsVisitor = std::function<Status(const Slots&)>;

Status ReadChunk(const Chunk& chunk, const SlotsVisitor& visit);

}  // namespace recolumn::parquet_format
