// What is worth knowing about values that have gone by: their bounds and their fingerprint.
#pragma once

#include <cstdint>
#include <optional>

#include "base/digest.h"
#include "base/thrift_tree.h"
#include "format/parquet/chunk_reader.h"
#include "model/file_description.h"

namespace recolumn::parquet_format {

/// Integers are taken as signed, as all that recolumn writes are.
struct Tally {
  int64_t slots = 0;
  int64_t values = 0;
  int64_t value_bytes = 0;  // Of byte arrays.
  bool has_nan = false;
  std::optional<Scalar> min;
  std::optional<Scalar> max;

  void Add(const Slots& more);
  void Add(const Tally& more);
  int64_t nulls() const { return slots - values; }

  /// The bounds as Parquet stores them. Empty where there are none that a filter could rely on.
  std::optional<std::pair<std::string, std::string>> StoredBounds(const Type& type) const;
  thrift::Value Statistics(const Type& type) const;
};

/// Of values, NULLs and nesting, however they are divided into pages and batches.
class Fingerprint {
 public:
  void Add(const Slots& slots);
  uint64_t value() const;

 private:
  Digest definition_;
  Digest repetition_;
  Digest values_;
};

/// Reads the whole chunk.
Result<uint64_t> FingerprintOf(const Chunk& chunk);

}  // namespace recolumn::parquet_format
