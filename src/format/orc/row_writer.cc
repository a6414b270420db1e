// WriteRows of rows.h.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <orc/OrcFile.hh>
#include <ranges>
#include <span>
#include <utility>

#include "format/orc/batches.h"
#include "format/orc/fields.h"
#include "format/orc/join.h"
#include "format/orc/memory_stream.h"
#include "format/orc/rows.h"
#include "format/orc/tail.h"
#include "format/orc/types.h"
#include "format/orc/writer_options.h"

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

Status Writing(const std::function<void()>& call) {
  try {
    call();
    return {};
  } catch (const std::exception& thrown) {
    return Fail(ErrorKind::kInternal, fmt::format("cannot write ORC: {}", thrown.what()));
  }
}

// The library cannot be told to end a stripe, so each one is written as a file of its own.
class StripeWriter {
 public:
  StripeWriter(const orc::Type& type, const orc::WriterOptions& options)
      : file_(std::make_unique<MemoryFile>(FileEntry(), RoomForStripe())),
        stream_(*file_),
        writer_(orc::createWriter(type, &stream_, options)),
        header_bytes_(stream_.getLength()),
        batch_(writer_->createRowBatch(1)) {
    writer_->addUserMetadata(kWriterModelKey, "recolumn");
  }

  void Add(const orc::Type& type, std::span<const Column* const> columns, size_t rows) {
    for (size_t i = 0; i < columns.size(); ++i)
      FillBatch(*type.getSubtype(i), *columns[i], StartStruct(*batch_, rows, i));
    writer_->add(*batch_);
  }

  // The library has ended the stripe by its size, and holds no row.
  bool HasEnded() const { return stream_.getLength() > header_bytes_; }

  std::unique_ptr<MemoryFile> Close() {
    writer_->close();
    return std::move(file_);
  }

 private:
  // Pages that stay untouched cost nothing, whereas growing would hold the bytes twice.
  static std::string RoomForStripe() {
    std::string room;
    room.reserve(kStripeBytes * 3 / 2);
    return room;
  }

  std::unique_ptr<MemoryFile> file_;
  MemoryStream stream_;
  std::unique_ptr<orc::Writer> writer_;
  uint64_t header_bytes_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
};

int64_t CountTextValues(const Column& column, const Type& type) {
  auto values = static_cast<int64_t>(type.IsText() ? column.size : 0);
  for (const auto& [child, field] : std::views::zip(column.children, type.children))
    values += CountTextValues(child, field.type);
  return values;
}

class RowWriter final : public RowSink {
 public:
  RowWriter(FileWriter& out, Type schema, Compression compression, bool is_one_stripe)
      : schema_(std::move(schema)),
        type_(LibraryTypeOf(schema_)),
        options_(WriterOptionsFor(compression)),
        is_one_stripe_(is_one_stripe),
        splicer_(out),
        joiner_(splicer_),
        columns_(schema_.children.size()) {
    if (!is_one_stripe) options_.setStripeSize(kStripeBytes);
    stripe_ = std::make_unique<StripeWriter>(*type_, options_);
  }

  Status AddColumn(size_t index, const Column& column) override {
    columns_[index] = &column;
    return {};
  }

  Status EndBatch(size_t rows) override {
    RC_TRY(Writing([&] { stripe_->Add(*type_, columns_, rows); }));
    for (const auto& [column, field] : std::views::zip(columns_, schema_.children))
      text_values_ += CountTextValues(*column, field.type);
    if (is_one_stripe_ || (!stripe_->HasEnded() && text_values_ < kMostTextValues)) return {};
    RC_TRY(EndStripe());
    return Writing([&] { stripe_ = std::make_unique<StripeWriter>(*type_, options_); });
  }

  Status Close() override {
    RC_TRY(EndStripe());
    return joiner_.Finish();
  }

 private:
  Status EndStripe() {
    BandFiles files;
    RC_TRY(Writing([&] { files.push_back(std::exchange(stripe_, nullptr)->Close()); }));
    text_values_ = 0;
    return joiner_.Add(files);
  }

  Type schema_;
  std::unique_ptr<orc::Type> type_;
  orc::WriterOptions options_;
  bool is_one_stripe_;
  Splicer splicer_;
  BandJoiner joiner_;
  std::vector<const Column*> columns_;
  std::unique_ptr<StripeWriter> stripe_;
  int64_t text_values_ = 0;  // In the open stripe.
};

}  // namespace

Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema) {
  std::unique_ptr<RowSink> writer;
  RC_TRY(Writing([&] {
    writer =
        std::make_unique<RowWriter>(out, schema, CompressionFor(schema), /*is_one_stripe=*/false);
  }));
  return writer;
}

Result<std::unique_ptr<RowSink>> WriteBand(FileWriter& out, const Type& schema, Band band) {
  std::unique_ptr<RowSink> writer;
  RC_TRY(Writing([&] {
    writer = std::make_unique<RowWriter>(out, band.Within(schema), CompressionFor(schema),
                                         /*is_one_stripe=*/true);
  }));
  return writer;
}

}  // namespace recolumn::orc_format
