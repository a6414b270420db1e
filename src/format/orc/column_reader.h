// Reading one column of an ORC file, with the library's own reader. Every call may throw.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "format/column.h"
#include "format/orc/orc_file.h"

namespace recolumn::orc_format {

class ColumnReader {
 public:
  /// Of the whole file, or of the stripe that starts at `stripe_offset`. With `shallow`, a nested
  /// column comes with as little of what is below it as the library allows.
  ColumnReader(const OrcFile& file, uint64_t column, std::optional<int64_t> stripe_offset,
               bool shallow = false);

  /// False at the end.
  bool Next();
  /// `row` counts within the file, from 0.
  void Seek(int64_t row) { rows_->seekToRow(row); }

  // The stretch that was read last.
  const Column& column() const { return *column_; }
  const Counts& counts() const { return counts_; }
  const Column* keyed_map() const { return keyed_map_; }
  size_t rows() const { return root_.size; }
  int64_t first_row() const { return rows_->getRowNumber(); }

 private:
  uint64_t id_;
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  Column root_;
  const Column* column_ = nullptr;
  const Column* keyed_map_ = nullptr;
  Counts counts_;
};

/// Null if there is none. Columns are numbered in pre-order.
const orc::Type* FindColumn(const orc::Type& root, uint64_t column);

}  // namespace recolumn::orc_format
