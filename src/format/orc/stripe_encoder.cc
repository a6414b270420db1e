#include "format/orc/stripe_encoder.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <orc/OrcFile.hh>
#include <set>

#include "format/orc/batches.h"
#include "format/orc/rows.h"
#include "format/orc/stripe.h"
#include "format/orc/types.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

constexpr int64_t kRowsAtOnce = 4096;

class MemoryStream final : public orc::OutputStream {
 public:
  explicit MemoryStream(MemoryFile& file) : file_(file) {}

  [[nodiscard]] uint64_t getLength() const override { return file_.bytes().size(); }
  [[nodiscard]] uint64_t getNaturalWriteSize() const override { return 1 << 20; }
  [[nodiscard]] const std::string& getName() const override { return file_.entry().path; }
  void write(const void* data, size_t length) override {
    std::ignore = file_.Append({static_cast<const char*>(data), length});
  }
  void close() override {}

 private:
  MemoryFile& file_;
};

Result<orc::WriterOptions> OptionsLike(const OrcFile& model, FileReader& file) {
  const orc::Reader& reader = *model.reader;
  orc::WriterOptions options;
  // The plan has chosen the stripe's size.
  options.setStripeSize(uint64_t{1} << 40)
      .setDictionaryKeySizeThreshold(kDictionaryThreshold)
      .setFileVersion(reader.getFormatVersion());
  options.setCompression(reader.getCompression())
      .setCompressionBlockSize(model.tail.compression.block_size)
      .setMemoryBlockSize(std::gcd<uint64_t>(model.tail.compression.block_size, 64 << 10));
  options.setRowIndexStride(reader.getRowIndexStride());
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(model.tail));
  if (stripes.empty()) return options;
  RC_ASSIGN(const Stripe first, ReadStripe(file, model.tail, stripes.front(),
                                           reader.getType().getMaximumColumnId() + 1));
  std::set<uint64_t> filtered;
  for (const Stream& stream : first.streams) {
    if (stream.kind == orc::StreamKind_BLOOM_FILTER_UTF8) filtered.insert(stream.column);
  }
  return options.setColumnsUseBloomFilter(filtered);
}

// Calls `visit` with the rows as one struct.
void ReadRange(const OrcFile& file, int64_t first_row, int64_t rows,
               const std::function<void(Column&)>& visit) {
  const auto reader = file.reader->createRowReader(orc::RowReaderOptions());
  if (first_row > 0) reader->seekToRow(first_row);
  Column root;
  for (std::unique_ptr<orc::ColumnVectorBatch> batch; rows > 0;
       rows -= static_cast<int64_t>(root.size)) {
    if (!batch || std::cmp_greater(batch->capacity, rows))
      batch = reader->createRowBatch(std::min(rows, kRowsAtOnce));
    if (!reader->next(*batch)) throw orc::ParseError("it has fewer rows than it claims");
    ReadBatch(reader->getSelectedType(), *batch, root);
    visit(root);
  }
}
}  // namespace

Result<std::unique_ptr<MemoryFile>> EncodeStripe(const MergeTask& task, const MergeSegment& segment,
                                                 const OrcFile& model, FileReader& model_file,
                                                 const TaskResources& resources) {
  auto encoded = std::make_unique<MemoryFile>(FileEntry{task.output});
  MemoryStream stream(*encoded);
  RC_ASSIGN(const orc::WriterOptions options, OptionsLike(model, model_file));
  const orc::Type& type = model.reader->getType();
  const auto writer = orc::createWriter(type, &stream, options);
  const auto batch = writer->createRowBatch(1);
  ColumnFingerprint written;
  const auto write = [&](Column& root) {
    // A source may lack the last columns.
    for (size_t i = root.children.size(); i < model.schema.children.size(); ++i)
      root.children.emplace_back().Reset(model.schema.children[i].type, root.CountPresent());
    written.Add(root, model.schema);
    FillBatch(type, root, *batch);
    writer->add(*batch);
  };
  int64_t rows = 0;
  for (const MergePiece& piece : segment.pieces) {
    RC_TRY(resources.progress.CheckCancelled());
    RC_ASSIGN(const auto source, OpenForMerge(resources.storage, task.sources[piece.source]));
    const auto add = [&](const OrcFile& file) -> Status {
      RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
      ReadRange(file, stripes.at(piece.group).first_row + piece.first_row, piece.rows,
                [&](Column& root) {
                  write(root);
                  root.children.resize(file.schema.children.size());
                });
      return {};
    };
    RC_TRY(WithOrcFile(*source, add));
    rows += piece.rows;
    resources.progress.Advance(piece.bytes);
  }
  writer->close();
  const auto verify = [&](const OrcFile& file) {
    ColumnFingerprint found;
    ReadRange(file, 0, rows, [&](const Column& root) { found.Add(root, model.schema); });
    return Expect(found.value() == written.value(), "the values differ from the sources'");
  };
  RC_TRY(AsVerification(WithOrcFile(*encoded, verify), model_file));
  return encoded;
}

}  // namespace recolumn::orc_format
