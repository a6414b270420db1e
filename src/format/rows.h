// Reading and writing whole files row by row, which `convert` does between any two formats.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"
#include "format/column.h"

namespace recolumn {

/// Holds all that its columns view.
struct RowBatch {
  size_t rows = 0;
  std::vector<Column> columns;
  std::vector<int64_t> numbers;  // Of each row in its file, from 1. In text, that of its line.
  std::string text;
};

class RowSource {
 public:
  virtual ~RowSource() = default;
  /// Replaces `batch`. False at the end.
  virtual Result<bool> Next(RowBatch& batch) = 0;
  /// How many of the file's bytes have been dealt with.
  virtual int64_t position() const = 0;
};

class RowSink {
 public:
  virtual ~RowSink() = default;
  /// Each column of a batch once, in any order and from any thread. It has to last until EndBatch.
  virtual Status AddColumn(size_t index, const Column& column) = 0;
  virtual Status EndBatch(size_t rows) = 0;
  virtual Status Close() = 0;
};

}  // namespace recolumn
