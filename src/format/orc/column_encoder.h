// New streams for one field of one stripe. The library writes a file of that field alone, in
// memory, and this takes it apart.
#pragma once

#include <cstdint>
#include <memory>
#include <orc/Writer.hh>
#include <string>
#include <vector>

#include "format/column.h"
#include "format/orc/memory_stream.h"
#include "format/orc/tail.h"

namespace recolumn::orc_format {

struct NewStream {
  uint64_t kind = 0;
  bool is_index = false;
  std::string bytes;
};

struct NewColumn {
  std::vector<NewStream> streams;
  Message encoding;
  Message statistics;
};

/// How the stripe was written, so that whoever could read that can read this.
struct StripeHabits {
  Compression compression;
  orc::FileVersion version = orc::FileVersion::v_0_12();
  uint64_t stride = 0;   // Rows to an entry of the index. 0 if there is none.
  std::string zone;      // Empty for UTC.
  int bloom_hashes = 0;  // 0 if the field has no bloom filter.
};

/// Every call may throw, as the library does.
class ColumnEncoder {
 public:
  /// A field that `is_nested` may have any number of entries in a row.
  ColumnEncoder(const Type& type, bool is_nested, StripeHabits habits);
  ~ColumnEncoder();

  void Add(const Column& column, const Counts& counts, size_t rows);

  /// The field's columns, in pre-order.
  Result<std::vector<NewColumn>> Finish();

 private:
  bool is_nested_;
  StripeHabits habits_;
  std::unique_ptr<orc::Type> type_;
  MemoryFile file_{FileEntry()};
  MemoryStream stream_{file_};
  std::unique_ptr<orc::Writer> writer_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
};

}  // namespace recolumn::orc_format
