#include "format/banded_file.h"

#include <ranges>
#include <span>
#include <utility>

#include "format/new_file.h"
#include "format/orc/join.h"
#include "format/orc/rows.h"
#include "format/output.h"
#include "format/parquet/group_splicer.h"
#include "format/parquet/row_writer.h"
#include "storage/platform.h"
#include "storage/whole_file.h"

namespace recolumn {

// A file that lies at the end of the scratch file for as long as it is written.
class BandedFile::Part final : public FileReader, public FileWriter {
 public:
  explicit Part(ScratchFile& scratch)
      : scratch_(scratch), start_(scratch.entry().version.size), entry_{scratch.entry().path} {}

  const FileEntry& entry() const override { return entry_; }
  Status ReadAt(int64_t offset, std::span<char> out) override {
    return scratch_.ReadAt(start_ + offset, out);
  }
  Status Append(std::string_view bytes) override {
    entry_.version.size += std::ssize(bytes);
    return scratch_.Append(bytes);
  }
  Status AppendRange(FileReader& source, int64_t offset, int64_t length) override {
    RC_ASSIGN(const std::string bytes, ReadRange(source, offset, length));
    return Append(bytes);
  }
  Status Flush() override { return {}; }
  Status Finish() override { return {}; }

 private:
  ScratchFile& scratch_;
  int64_t start_;
  FileEntry entry_;
};

BandedFile::BandedFile(FileFormat format, Type schema, std::unique_ptr<ScratchFile> scratch)
    : format_(format), schema_(std::move(schema)), scratch_(std::move(scratch)) {}

BandedFile::~BandedFile() = default;

Result<std::unique_ptr<BandedFile>> BandedFile::Create(FileFormat format, const Type& schema) {
  RC_ASSIGN(auto scratch, ScratchFile::Make());
  return std::unique_ptr<BandedFile>(
      new BandedFile(format, AsStoredThroughout(schema), std::move(scratch)));
}

Status BandedFile::StartBand(Band band) {
  band_ = band;
  group_ = 0;
  written_ = std::vector<ColumnFingerprint>(band.size());
  return StartGroup();
}

Status BandedFile::AddColumn(size_t index, const Column& column) {
  written_[index].Add(column, schema_.children[band_.first + index].type);
  return sink_->AddColumn(index, column);
}

Status BandedFile::EndBatch(size_t rows) { return sink_->EndBatch(rows); }

Status BandedFile::StartGroup() {
  if (sink_) RC_TRY(EndGroup());
  part_ = std::make_unique<Part>(*scratch_);
  RC_ASSIGN(sink_, format_ == FileFormat::kOrc ? orc_format::WriteBand(*part_, schema_, band_)
                                               : parquet_format::WriteBand(*part_, schema_, band_));
  return {};
}

Status BandedFile::EndGroup() {
  RC_TRY(std::exchange(sink_, nullptr)->Close());
  if (group_ == groups_.size()) groups_.emplace_back();
  groups_[group_++].push_back(std::move(part_));
  // Each thread has freed its own share, and the next group falls to them differently.
  platform::ReturnFreedMemory();
  return {};
}

Status BandedFile::Close() {
  fingerprints_.append_range(written_ | std::views::transform(&ColumnFingerprint::value));
  return EndGroup();
}

Result<FileVersion> BandedFile::WriteTo(const std::string& path, const std::string& like,
                                        const TaskResources& resources) const {
  RC_ASSIGN(const auto out, resources.storage.Create(path, like));
  Splicer splicer(*out);
  RC_TRY((format_ == FileFormat::kOrc ? orc_format::JoinBands : parquet_format::JoinBands)(
      groups_, splicer));
  return FinishOutput(path, resources, *out, [&](FileReader& written) {
    return VerifyRows(format_, written, schema_, fingerprints_, resources);
  });
}

}  // namespace recolumn
