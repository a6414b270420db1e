#include "format/parquet/chunk_reader.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/column_reader.h>

#include <algorithm>

#include "format/parquet/library.h"
#include "storage/read_ahead.h"

namespace recolumn::parquet_format {
namespace {

// Reads a page at a time, so that memory does not grow with the chunk.
class RangeStream final : public arrow::io::InputStream {
 public:
  RangeStream(FileReader& file, Range range)
      : file_(file, range.offset, range.length), at_(range.offset), end_(range.end()) {}

  int64_t position() const { return at_; }

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return at_; }

  arrow::Result<std::string_view> Peek(int64_t count) override {
    peeked_.resize(std::min(count, end_ - at_));
    ThrowIfFailed(file_.ReadAt(at_, peeked_));
    return std::string_view(peeked_);
  }

  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    count = std::min(count, end_ - at_);
    ThrowIfFailed(file_.ReadAt(at_, {static_cast<char*>(out), static_cast<size_t>(count)}));
    at_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(std::min(count, end_ - at_)));
    ARROW_RETURN_NOT_OK(Read(buffer->size(), buffer->mutable_data()));
    return buffer;
  }

 private:
  ReadAhead file_;
  int64_t at_;
  int64_t end_;
  std::string peeked_;
};

template <typename Tag>
class TypedReader final : public ChunkReader {
 public:
  TypedReader(const Chunk& chunk, parquet::Compression::type compression)
      : chunk_(chunk),
        descriptor_(DescriptorOf(chunk.leaf)),
        stream_(std::make_shared<RangeStream>(chunk.file, chunk.range)),
        batch_(std::clamp<int64_t>(chunk.levels(), 1, kBatchLevels)),
        definition_(chunk.leaf.levels.definition > 0 ? batch_ : 0),
        repetition_(chunk.leaf.levels.repetition > 0 ? batch_ : 0) {
    parquet::ReaderProperties properties(BufferPool());
    properties.set_page_checksum_verification(true);
    reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Tag>>(parquet::ColumnReader::Make(
        descriptor_.get(),
        parquet::PageReader::Open(stream_, chunk.levels(), compression, properties, *descriptor_,
                                  chunk.defects.always_compressed),
        BufferPool()));
  }

  Result<bool> Next(Slots& slots) override {
    return Guarded(chunk_.file, [&]() -> Result<bool> {
      if (HasPage()) {
        int64_t value_count = 0;
        const size_t count =
            reader_->ReadBatch(batch_, definition_.data(), repetition_.data(),
                               decoded_.Reserve<typename Tag::c_type>(batch_), &value_count);
        if (count > 0) return Hand(count, value_count, slots);
      }
      if (levels_ == chunk_.levels() && rows_ == chunk_.rows) return false;
      return Damaged(chunk_.file,
                     "column " + PathText(chunk_.leaf.field) + " does not hold the rows it claims");
    });
  }

 private:
  // The library takes a page with no values for the end, though its own writer makes them.
  bool HasPage() {
    for (int64_t before = -1; levels_ < chunk_.levels() && stream_->position() != before;) {
      before = stream_->position();
      if (reader_->HasNext()) return true;
    }
    return false;
  }

  Result<bool> Hand(size_t count, int64_t value_count, Slots& slots) {
    decoded_.MoveTo(chunk_.leaf.type, value_count, values_);
    slots = {count, std::span(definition_).first(std::min(count, definition_.size())),
             std::span(repetition_).first(std::min(count, repetition_.size())), &values_};
    if (!definition_.empty() &&
        value_count != CountLevel(slots.definition, chunk_.leaf.levels.definition)) {
      return Damaged(chunk_.file, "a page holds fewer values than it claims");
    }
    levels_ += count;
    rows_ += slots.CountRowStarts();
    return true;
  }

  Chunk chunk_;
  std::unique_ptr<parquet::ColumnDescriptor> descriptor_;
  std::shared_ptr<RangeStream> stream_;
  std::shared_ptr<parquet::TypedColumnReader<Tag>> reader_;
  int64_t batch_;
  std::vector<int16_t> definition_;
  std::vector<int16_t> repetition_;
  DecodedValues decoded_;
  ValueBatch values_;
  int64_t levels_ = 0;
  int64_t rows_ = 0;
};

}  // namespace

int64_t CountLevel(std::span<const int16_t> levels, int16_t wanted) {
  int32_t count = 0;
  for (const int16_t level : levels) count += level == wanted ? 1 : 0;
  return count;
}

Result<std::unique_ptr<ChunkReader>> ChunkReader::Open(const Chunk& chunk) {
  RC_ASSIGN(const auto compression, CompressionOf(chunk));
  return Guarded(chunk.file, [&] {
    return WithPhysicalType(chunk.leaf.type.physical,
                            [&]<typename Tag>(Tag) -> Result<std::unique_ptr<ChunkReader>> {
                              return std::make_unique<TypedReader<Tag>>(chunk, compression);
                            });
  });
}

Status ReadChunk(const Chunk& chunk, const SlotsVisitor& visit) {
  RC_ASSIGN(const auto reader, ChunkReader::Open(chunk));
  for (Slots slots;;) {
    RC_ASSIGN(const bool has_more, reader->Next(slots));
    if (!has_more) return {};
    RC_TRY(visit(slots));
  }
}

}  // namespace recolumn::parquet_format
