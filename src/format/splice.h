// What the merges of both formats do with bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/memory_file.h"
#include "storage/storage.h"

namespace recolumn {

/// Reads a small file in one piece. kConflict unless it is still that version.
Result<std::unique_ptr<FileReader>> OpenForMerge(Storage& storage, const FileEntry& file);

/// Appends to a new file, and remembers how each copied range begins and ends.
class Splicer {
 public:
  explicit Splicer(FileWriter& out) : out_(out) {}

  Status Append(std::string_view bytes);
  /// Neighbouring ranges are copied as one, so call Flush before `source` goes.
  Status Copy(FileReader& source, int64_t offset, int64_t length);
  Status Flush();
  /// Whether the file has the length, and the copied ranges, that it should.
  Status Verify(FileReader& written) const;

  [[nodiscard]] int64_t position() const { return position_; }

 private:
  FileWriter& out_;
  int64_t position_ = 0;
  FileReader* pending_source_ = nullptr;
  int64_t pending_offset_ = 0;
  int64_t pending_length_ = 0;
  std::vector<std::pair<int64_t, std::string>> probes_;
};

/// Files of the same rows, each with one band of the columns and at most one row group or stripe.
using BandFiles = std::vector<std::unique_ptr<FileReader>>;

}  // namespace recolumn
