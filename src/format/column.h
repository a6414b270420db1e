// Rows in memory, the same for every file format.
#pragma once

#include <cstdint>
#include <vector>

#include "base/digest.h"
#include "model/value_batch.h"

namespace recolumn {

/// A field over a stretch of rows. As in ORC, it has no entry where a field above it is NULL.
struct Column {
  size_t size = 0;
  std::vector<uint8_t> present;  // For each entry. May be empty if none is NULL.
  // For each entry that is present.
  std::vector<uint32_t> lengths;  // Of an array or a map.
  std::vector<uint8_t> tags;      // Of a union.
  ValueBatch values;              // Of a leaf.
  std::vector<Column> children;

  bool IsPresent(size_t entry) const { return present.empty() || present[entry] != 0; }
  size_t CountPresent() const;
  void AddEntry(bool is_present) {
    if (!is_present || !present.empty()) Mark(is_present);
    ++size;
  }
  /// Makes this so many NULLs of `type`, and keeps its memory.
  void Reset(const Type& type, size_t nulls = 0);
  /// Copies the bytes that `values` views into its arena, here and below.
  void OwnBytes();

 private:
  void Mark(bool is_present);
};

/// How many entries a column has in each row. Empty means one each.
using Counts = std::vector<uint32_t>;

/// The counts of a child, from those of its parent, which is of this kind.
Counts CountsBelow(const Counts& counts, const Column& parent, TypeKind kind, size_t child);

/// Of values, NULLs and nesting, however they are divided into stretches.
class ColumnFingerprint {
 public:
  void Add(const Column& column, const Type& type);
  uint64_t value() const;

 private:
  uint64_t entries_ = 0;
  Digest nulls_;
  Digest content_;
  std::vector<uint64_t> scratch_;
  std::vector<ColumnFingerprint> children_;
};

}  // namespace recolumn
