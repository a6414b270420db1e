#include "format/orc/stripe_encoder.h"

#include <algorithm>
#include <functional>
#include <list>
#include <orc/OrcFile.hh>
#include <ranges>
#include <set>

#include "format/band.h"
#include "format/orc/batches.h"
#include "format/orc/join.h"
#include "format/orc/memory_stream.h"
#include "format/orc/rows.h"
#include "format/orc/stripe.h"
#include "format/orc/types.h"
#include "format/orc/writer_options.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

constexpr int64_t kRowsAtOnce = 4096;

// Smaller blocks than most files declare, as every stream gets buffers of that size.
Compression CompressionLike(const OrcFile& model) {
  constexpr uint64_t kLargestBlock = 64 << 10;
  return {model.tail.compression.codec, std::min(model.tail.compression.block_size, kLargestBlock)};
}

// In the sources' reader and in the writer, which has up to eight streams for a leaf.
LeafCost CostOf(const OrcFile& model, const MergeSegment& segment) {
  constexpr int64_t kBlocks = 16;
  constexpr int64_t kCodecStates = int64_t{1} << 20;
  const auto [codec, block_size] = CompressionLike(model);
  const bool has_state = codec == orc::CompressionKind_ZLIB || codec == orc::CompressionKind_ZSTD;
  return {.each = kMemoryPerLeaf +
                  GrowthInReader(FileFormat::kOrc, model.schema, segment.CountBytes()) +
                  kBlocks * static_cast<int64_t>(block_size) + (has_state ? kCodecStates : 0),
          .more_for_text = kMemoryPerTextValue * segment.CountRows()};
}

// The ids of the columns that have bloom filters.
Result<std::set<uint64_t>> FilteredIn(const OrcFile& model, FileReader& file) {
  std::set<uint64_t> filtered;
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(model.tail));
  if (stripes.empty()) return filtered;
  RC_ASSIGN(const Stripe first, ReadStripe(file, model.tail, stripes.front(),
                                           model.reader->getType().getMaximumColumnId() + 1));
  for (const Stream& stream : first.streams) {
    if (stream.kind == orc::StreamKind_BLOOM_FILTER_UTF8) filtered.insert(stream.column);
  }
  return filtered;
}

orc::WriterOptions OptionsLike(const OrcFile& model, const std::set<uint64_t>& filtered,
                               Band band) {
  const orc::Reader& reader = *model.reader;
  const uint64_t first_id = reader.getType().getSubtype(band.first)->getColumnId();
  const uint64_t last_id = reader.getType().getSubtype(band.end - 1)->getMaximumColumnId();
  std::set<uint64_t> own;
  for (const uint64_t id : filtered) {
    if (id >= first_id && id <= last_id) own.insert(id - first_id + 1);
  }
  return WriterOptionsFor(CompressionLike(model))
      .setFileVersion(reader.getFormatVersion())
      .setRowIndexStride(reader.getRowIndexStride())
      .setColumnsUseBloomFilter(own);
}

// Without the attributes, which stay in the model's footer.
std::unique_ptr<orc::Type> Copy(const orc::Type& type) {
  const auto child = [&](uint64_t i) { return Copy(*type.getSubtype(i)); };
  const orc::TypeKind kind = type.getKind();
  if (kind == orc::LIST) return orc::createListType(child(0));
  if (kind == orc::MAP) return orc::createMapType(child(0), child(1));
  if (kind == orc::DECIMAL) return orc::createDecimalType(type.getPrecision(), type.getScale());
  if (kind == orc::CHAR || kind == orc::VARCHAR)
    return orc::createCharType(kind, type.getMaximumLength());
  auto copy = orc::createPrimitiveType(kind);
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i)
    kind == orc::STRUCT ? copy->addStructField(type.getFieldName(i), child(i))
                        : copy->addUnionChild(child(i));
  return copy;
}

// Calls `visit` with the rows as one struct, of those columns of the band that the file has.
void ReadRange(const OrcFile& file, Band band, int64_t first_row, int64_t rows,
               const std::function<void(Column&)>& visit) {
  std::list<uint64_t> columns;
  for (size_t i = band.first; i < std::min(band.end, file.schema.children.size()); ++i)
    columns.push_back(i);
  const auto reader = file.reader->createRowReader(orc::RowReaderOptions().include(columns));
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

Result<std::unique_ptr<MemoryFile>> EncodeBand(const MergeTask& task, const MergeSegment& segment,
                                               Band band, const OrcFile& model,
                                               const std::set<uint64_t>& filtered,
                                               const TaskResources& resources,
                                               ColumnFingerprint& written) {
  auto encoded = std::make_unique<MemoryFile>(FileEntry{task.output});
  MemoryStream stream(*encoded);

  const Type schema = band.Within(model.schema);
  const orc::Type& all = model.reader->getType();
  const auto type = orc::createStructType();
  for (const size_t i : band.Columns())
    type->addStructField(all.getFieldName(i), Copy(*all.getSubtype(i)));
  const auto writer = orc::createWriter(*type, &stream, OptionsLike(model, filtered, band));
  const auto batch = writer->createRowBatch(1);
  const auto write = [&](Column& root) {
    // A source may lack the last columns.
    const size_t stored = root.children.size();
    for (size_t i = stored; i < schema.children.size(); ++i)
      root.children.emplace_back().Reset(schema.children[i].type, root.CountPresent());
    written.Add(root, schema);
    FillBatch(*type, root, *batch);
    writer->add(*batch);
    root.children.resize(stored);
  };
  for (const MergePiece& piece : segment.pieces) {
    RC_TRY(resources.progress.CheckCancelled());
    RC_ASSIGN(const auto source, OpenForMerge(resources.storage, task.sources[piece.source]));
    const auto add = [&](const OrcFile& file) -> Status {
      RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
      ReadRange(file, band, stripes.at(piece.group).first_row + piece.first_row, piece.rows, write);
      return {};
    };
    RC_TRY(WithOrcFile(*source, add));

    resources.progress.Advance(piece.bytes * band.size() / model.schema.children.size());
  }
  writer->close();
  return encoded;
}

}  // namespace

Result<std::unique_ptr<MemoryFile>> EncodeStripe(const MergeTask& task, const MergeSegment& segment,
                                                 const OrcFile& model, FileReader& model_file,
                                                 const TaskResources& resources) {
  const std::vector<Band> bands =
      BandsOf(model.schema, CostOf(model, segment), resources.band_memory);
  RC_ASSIGN(const std::set<uint64_t> filtered, FilteredIn(model, model_file));
  std::vector<ColumnFingerprint> written(bands.size());
  std::unique_ptr<MemoryFile> encoded;
  BandFiles files;
  for (const auto& [band, fingerprint] : std::views::zip(bands, written)) {
    if (encoded) files.push_back(std::move(encoded));
    RC_ASSIGN(encoded, EncodeBand(task, segment, band, model, filtered, resources, fingerprint));
  }
  if (!files.empty()) {
    files.push_back(std::exchange(encoded, std::make_unique<MemoryFile>(FileEntry{task.output})));
    Splicer splicer(*encoded);
    RC_TRY(JoinBands({&files, 1}, splicer));
  }
  const auto verify = [&](const OrcFile& file) -> Status {
    for (const auto& [band, expected] : std::views::zip(bands, written)) {
      const Type schema = band.Within(model.schema);
      ColumnFingerprint found;
      ReadRange(file, band, 0, file.reader->getNumberOfRows(),
                [&](const Column& root) { found.Add(root, schema); });
      RC_TRY(Expect(found.value() == expected.value(), "the values differ from the sources'"));
    }
    return {};
  };
  RC_TRY(AsVerification(WithOrcFile(*encoded, verify), model_file));
  return encoded;
}

}  // namespace recolumn::orc_format
