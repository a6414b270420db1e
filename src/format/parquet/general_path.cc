#include "format/parquet/general_path.h"

#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <cstring>

#include "format/arrow_streams.h"
#include "format/parquet/bloom_filter.h"
#include "format/parquet/conversion.h"
#include "format/parquet/library.h"
#include "format/parquet/page_stream.h"
#include "format/parquet/plain.h"
#include "format/parquet/tally.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

// Takes a file of one chunk apart as the library writes it: the pages, then all that follows.
class SplittingSink {
 public:
  explicit SplittingSink(SpillBuffer& pages) : pages_(pages) {}

  Status Append(std::string_view bytes) {
    const bool is_magic = position_ < NewChunk::kStart;
    position_ += std::ssize(bytes);
    if (pages_ended_) tail_ += bytes;
    return is_magic || pages_ended_ ? Status() : pages_.Append(bytes);
  }

  void EndPages() { pages_ended_ = true; }

  std::string_view Tail(int64_t offset, int64_t length) const {
    return std::string_view(tail_).substr(offset - NewChunk::kStart - pages_.size(), length);
  }

  std::string_view FooterBytes() const {
    uint32_t length = 0;
    std::memcpy(&length, &tail_[tail_.size() - 8], sizeof(length));
    return Tail(position_ - 8 - length, length);
  }

 private:
  SpillBuffer& pages_;
  std::string tail_;
  int64_t position_ = 0;
  bool pages_ended_ = false;
};

// The source's kind of encoding, where the new type has one.
parquet::Encoding::type EncodingFor(const ChunkJob& job) {
  const Chunk& source = job.source;
  const Physical physical = job.target.type.physical;
  if (source.UsesEncoding(encoding::kDelta) || source.UsesEncoding(encoding::kDeltaLength) ||
      source.UsesEncoding(encoding::kDeltaBytes)) {
    if (physical == Physical::kInt32 || physical == Physical::kInt64) {
      return parquet::Encoding::DELTA_BINARY_PACKED;
    }
    if (physical == Physical::kBytes) return parquet::Encoding::DELTA_BYTE_ARRAY;
  }
  const bool is_floating = physical == Physical::kFloat || physical == Physical::kDouble;
  return is_floating && source.UsesEncoding(encoding::kStreamSplit)
             ? parquet::Encoding::BYTE_STREAM_SPLIT
             : parquet::Encoding::PLAIN;
}

// As the source was written, so that whoever could read that can read this.
Result<std::shared_ptr<parquet::WriterProperties>> PropertiesFor(const ChunkJob& job) {
  const Chunk& source = job.source;
  parquet::WriterProperties::Builder builder;
  builder.memory_pool(BufferPool());
  RC_ASSIGN(const auto compression, CompressionOf(source));
  builder.compression(compression)->disable_dictionary()->disable_write_page_index();
  if (source.OffsetIndex()) builder.enable_write_page_index();
  if (!source.meta().Has(chunk_meta::kSizeStatistics)) {
    builder.set_size_statistics_level(parquet::SizeStatisticsLevel::None);
  }
  if (!job.plan.added_below) builder.encoding(EncodingFor(job));
  if (!source.UsesEncoding(encoding::kRleDictionary)) {
    builder.version(parquet::ParquetVersion::PARQUET_1_0);
  }
  for (PageStream pages(source.file, source.range); source.levels() > 0 && !pages.AtEnd();) {
    RC_ASSIGN(const Page page, pages.NextHeader());
    if (page.type() == page_type::kDictionary && !job.plan.added_below) builder.enable_dictionary();
    if (!page.IsData()) continue;
    if (page.header.Has(page_header::kChecksum)) builder.enable_page_checksum();
    if (page.type() == page_type::kDataV2 && !source.defects.always_compressed) {
      builder.data_page_version(parquet::ParquetDataPageVersion::V2);
    }
    break;
  }
  return builder.build();
}

// One NULL for each instance of the parent, and the parent's own NULLs and empty lists.
Status NullSlots(const ChunkJob& job, const SlotsVisitor& visit) {
  const Levels parent = *job.plan.added_below;
  const ValueBatch none{.lane = LaneOf(job.target.type)};
  std::vector<int16_t> definition;
  std::vector<int16_t> repetition;
  const auto emit = [&] {
    // The new field may be a list or a map, which has repetition levels of its own.
    repetition.resize(job.target.levels.repetition > 0 ? definition.size() : 0);
    return definition.empty() ? Status()
                              : visit({definition.size(), definition, repetition, &none});
  };
  if (parent == Levels()) {
    for (int64_t left = job.source.rows; left > 0; left -= kBatchLevels) {
      definition.assign(std::min(left, kBatchLevels), 0);
      RC_TRY(emit());
    }
    return {};
  }
  return ReadChunk(job.source, [&](const Slots& sibling) {
    definition.clear();
    repetition.clear();
    for (size_t slot = 0; slot < sibling.count; ++slot) {
      if (sibling.RepetitionAt(slot) > parent.repetition) continue;
      definition.push_back(std::min(sibling.DefinitionAt(slot), parent.definition));
      repetition.push_back(sibling.RepetitionAt(slot));
    }
    return emit();
  });
}

// Takes the chunk's metadata and indexes from the file that the library wrote around it.
Status Adopt(const ChunkJob& job, const SplittingSink& sink, const Tally& tally, NewChunk& chunk) {
  RC_ASSIGN(const Value footer, thrift::Parse(sink.FooterBytes()));
  const Value& entry = footer[file_meta::kRowGroups].items[0][row_group::kColumns].items[0];
  chunk.meta = entry[column_chunk::kMeta];
  Value stats = chunk.meta[chunk_meta::kStatistics];
  // The library has no statistics for INT96, and keeps bounds beside NaN.
  if (!stats.Has(statistics::kNulls) || tally.has_nan) stats = tally.Statistics(job.target.type);
  if (job.target.type.physical == Physical::kFixedBytes) {
    stats.Erase(statistics::kLegacyMin).Erase(statistics::kLegacyMax);
  }
  chunk.meta.Set(chunk_meta::kStatistics, std::move(stats));
  if (!entry.Has(column_chunk::kOffsetIndexOffset)) return {};
  RC_ASSIGN(chunk.offset_index,
            thrift::Parse(sink.Tail(entry[column_chunk::kOffsetIndexOffset].number,
                                    entry[column_chunk::kOffsetIndexLength].number)));
  if (entry.Has(column_chunk::kColumnIndexOffset) && !tally.has_nan) {
    chunk.column_index = sink.Tail(entry[column_chunk::kColumnIndexOffset].number,
                                   entry[column_chunk::kColumnIndexLength].number);
  }
  return {};
}

Result<NewChunk> Encode(const ChunkJob& job) {
  const Type& type = job.target.type;
  NewChunk chunk{.way = Way::kGeneral, .pages = job.NewBuffer()};
  std::unique_ptr<BloomFilter> bloom_filter;
  if (!job.plan.added_below) {
    RC_ASSIGN(bloom_filter, BloomFilter::Like(job.source, type));
  }
  RC_ASSIGN(const auto properties, PropertiesFor(job));
  SplittingSink sink(*chunk.pages);
  const auto stream =
      std::make_shared<WriterStream>([&](std::string_view bytes) { return sink.Append(bytes); });
  const auto file = parquet::ParquetFileWriter::Open(
      stream, SchemaOfOneLeaf(type, job.target.levels), properties);
  parquet::RowGroupWriter& group = *file->AppendRowGroup();
  parquet::ColumnWriter& column = *group.NextColumn();

  Fingerprint fingerprint;
  Tally tally;
  const auto write = [&](const Slots& slots) -> Status {
    fingerprint.Add(slots);
    tally.Add(slots);
    if (bloom_filter) bloom_filter->Insert(*slots.values);
    WriteSlots(type, slots, column);
    return stream->outcome();
  };
  if (job.plan.added_below) {
    RC_TRY(NullSlots(job, write));
  } else {
    RC_ASSIGN(chunk.nulled, ConvertChunk(job, write));
  }
  group.Close();
  sink.EndPages();
  file->Close();

  RC_TRY(stream->outcome());
  RC_TRY(Adopt(job, sink, tally, chunk));
  chunk.fingerprint = fingerprint.value();
  if (bloom_filter) chunk.bloom_filter = bloom_filter->Serialize();
  return chunk;
}

}  // namespace

Result<NewChunk> EncodeAnew(const ChunkJob& job) {
  return Guarded(job.source.file, [&] { return Encode(job); });
}

}  // namespace recolumn::parquet_format
