// Writing a wide Parquet or ORC file a band at a time. See band.h.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "format/band.h"
#include "format/column.h"
#include "format/rows.h"
#include "format/splice.h"
#include "format/task.h"
#include "storage/scratch_file.h"

namespace recolumn {

/// Takes all the rows of one band, and then those of the next. They wait in a scratch file.
class BandedFile final : public RowSink {
 public:
  /// The leaves of `schema` have their stored forms.
  static Result<std::unique_ptr<BandedFile>> Create(FileFormat format, const Type& schema);
  ~BandedFile() override;

  Status StartBand(Band band);
  /// Counts from the band's first column.
  Status AddColumn(size_t index, const Column& column) override;
  Status EndBatch(size_t rows) override;
  /// Starts a row group or a stripe. Every band has to do so at the same rows.
  Status StartGroup();
  /// Ends the band.
  Status Close() override;

  /// After the last band: writes the file, verifies it and makes it durable.
  Result<FileVersion> WriteTo(const std::string& path, const std::string& like,
                              const TaskResources& resources) const;

 private:
  class Part;

  BandedFile(FileFormat format, Type schema, std::unique_ptr<ScratchFile> scratch);
  Status EndGroup();

  FileFormat format_;
  Type schema_;
  std::unique_ptr<ScratchFile> scratch_;
  std::vector<BandFiles> groups_;
  std::vector<uint64_t> fingerprints_;  // Of the bands that have ended.

  // Of the open band.
  Band band_;
  size_t group_ = 0;
  std::vector<ColumnFingerprint> written_;
  std::unique_ptr<Part> part_;
  std::unique_ptr<RowSink> sink_;
};

}  // namespace recolumn
