// WriteRows of rows.h.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <orc/OrcFile.hh>

#include "format/orc/batches.h"
#include "format/orc/fields.h"
#include "format/orc/rows.h"
#include "format/orc/tail.h"
#include "format/orc/types.h"

namespace recolumn::orc_format {
namespace {

// A stripe waits in memory until it is whole.
constexpr uint64_t kStripeBytes = uint64_t{64} << 20;

// The library gives each stream buffers of a block, and for zlib a quarter of a megabyte more.
Compression CompressionFor(const Type& schema) {
  constexpr size_t kMostForZlib = 100;
  constexpr uint64_t kBlocksInAll = uint64_t{8} << 20;
  const size_t leaves = CountLeaves(schema);
  if (leaves <= kMostForZlib) return {orc::CompressionKind_ZLIB, 256 << 10};
  return {orc::CompressionKind_SNAPPY,
          std::bit_floor(std::max<uint64_t>(kBlocksInAll / leaves, 1 << 10))};
}

// Holds the end of the file back, as the library's footer does not say which calendar it counts in.
class CalendarStream final : public orc::OutputStream {
 public:
  explicit CalendarStream(FileWriter& out) : out_(out) {}

  uint64_t getLength() const override { return length_; }
  uint64_t getNaturalWriteSize() const override { return 1 << 20; }
  const std::string& getName() const override { return name_; }
  void close() override {}
  void write(const void* data, size_t length) override {
    constexpr size_t kLongestEnd = 256;
    length_ += length;
    held_.append(static_cast<const char*>(data), length);
    const size_t ready = held_.size() - std::min(held_.size(), kLongestEnd);
    if (outcome_) outcome_ = out_.Append(std::string_view(held_).substr(0, ready));
    held_.erase(0, ready);
  }

  const Status& outcome() const { return outcome_; }

  // Two messages in a row read as one, so the footer only gets another chunk.
  Status Finish(const Compression& compression) {
    RC_TRY(outcome_);
    RC_ASSIGN(Message script, PostscriptOf(held_));
    held_.resize(held_.size() - 1 - static_cast<uint8_t>(held_.back()));
    const std::string more =
        compression.Pack(Message().Set(footer::kCalendar, footer::kProleptic).Serialize());
    const std::string end =
        script
            .Set(postscript::kFooterLength, script.Number(postscript::kFooterLength) + more.size())
            .Serialize();
    return out_.Append(held_ + more + end + static_cast<char>(end.size()));
  }

 private:
  FileWriter& out_;
  std::string name_;
  std::string held_;
  uint64_t length_ = 0;
  Status outcome_;
};

Status Writing(const std::function<void()>& call) {
  try {
    call();
    return {};
  } catch (const std::exception& thrown) {
    return Fail(ErrorKind::kInternal, fmt::format("cannot write ORC: {}", thrown.what()));
  }
}

class RowWriter final : public RowSink {
 public:
  RowWriter(FileWriter& out, const Type& schema, Compression compression, uint64_t stripe_bytes)
      : compression_(compression), stream_(out), type_(LibraryTypeOf(schema)) {
    orc::WriterOptions options;
    options.setStripeSize(stripe_bytes).setDictionaryKeySizeThreshold(kDictionaryThreshold);
    options.setCompression(static_cast<orc::CompressionKind>(compression_.codec))
        .setCompressionBlockSize(compression_.block_size)
        .setOutputBufferCapacity(compression_.block_size)
        .setMemoryBlockSize(std::min(compression_.block_size, options.getMemoryBlockSize()));
    writer_ = orc::createWriter(*type_, &stream_, options);
    writer_->addUserMetadata(kWriterModelKey, "recolumn");
    batch_ = writer_->createRowBatch(1);
    columns_.resize(schema.children.size());
  }

  Status AddColumn(size_t index, const Column& column) override {
    columns_[index] = &column;
    return {};
  }

  Status EndBatch(size_t rows) override {
    RC_TRY(Writing([&] {
      for (size_t i = 0; i < columns_.size(); ++i)
        FillBatch(*type_->getSubtype(i), *columns_[i], StartStruct(*batch_, rows, i));
      writer_->add(*batch_);
    }));
    return stream_.outcome();
  }

  Status Close() override {
    RC_TRY(Writing([&] { writer_->close(); }));
    return stream_.Finish(compression_);
  }

 private:
  Compression compression_;
  CalendarStream stream_;
  std::unique_ptr<orc::Type> type_;
  std::unique_ptr<orc::Writer> writer_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  std::vector<const Column*> columns_;
};

}  // namespace

Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema) {
  std::unique_ptr<RowSink> writer;
  RC_TRY(Writing([&] {
    writer = std::make_unique<RowWriter>(out, schema, CompressionFor(schema), kStripeBytes);
  }));
  return writer;
}

Result<std::unique_ptr<RowSink>> WriteBand(FileWriter& out, const Type& schema, Band band) {
  std::unique_ptr<RowSink> writer;
  RC_TRY(Writing([&] {
    writer =
        std::make_unique<RowWriter>(out, band.Within(schema), CompressionFor(schema), UINT64_MAX);
  }));
  return writer;
}

}  // namespace recolumn::orc_format
