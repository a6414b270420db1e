#include "format/parquet/group_encoder.h"

#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>

#include "format/arrow_streams.h"
#include "format/band.h"
#include "format/output.h"
#include "format/parquet/group_splicer.h"
#include "format/parquet/leaf_cursor.h"
#include "format/parquet/library.h"
#include "format/parquet/tally.h"

namespace recolumn::parquet_format {
namespace {

// So many sources are open at a time, or fewer if their footers have more than so many leaves.
constexpr size_t kSourcesAtOnce = 64;
constexpr size_t kOpenLeaves = 32'000;
constexpr int64_t kRowsAtOnce = 8192;

struct Source {
  std::unique_ptr<FileReader> file;
  std::optional<Footer> footer;
  std::vector<std::optional<size_t>> leaves;  // Its own for each of the model's.
};

std::shared_ptr<parquet::FileMetaData> LibraryFooterOf(const Footer& model) {
  thrift::Value bare = model.tree();
  const std::string bytes =
      thrift::Serialize(bare.Set(file_meta::kRowGroups, thrift::List(thrift::Kind::kStruct)));
  auto length = static_cast<uint32_t>(bytes.size());
  return parquet::FileMetaData::Make(bytes.data(), &length);
}

Result<std::shared_ptr<parquet::WriterProperties>> PropertiesLike(
    const Footer& model, const parquet::SchemaDescriptor& schema, size_t first_leaf, int64_t rows) {
  parquet::WriterProperties::Builder properties;
  properties.memory_pool(BufferPool());
  // The older names of the encodings are those that Hive 3 knows.
  properties.version(parquet::ParquetVersion::PARQUET_1_0)
      ->compression(parquet::Compression::SNAPPY)
      ->disable_write_page_index();
  properties.dictionary_pagesize_limit(kDictionaryBytes)
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
  for (int leaf = 0; !model.groups().empty() && leaf < schema.num_columns(); ++leaf) {
    const Chunk chunk = model.ChunkAt(0, first_leaf + leaf);
    const auto path = schema.Column(leaf)->path();
    RC_ASSIGN(const auto codec, CompressionOf(chunk));
    properties.compression(path, codec);
    if (chunk.OffsetIndex()) properties.enable_write_page_index(path);
    if (chunk.meta()[chunk_meta::kBloomOffset].number > 0)
      properties.enable_bloom_filter(
          path, {.ndv = static_cast<int32_t>(std::min<int64_t>(rows, 1 << 20))});
  }
  return properties.build();
}

class GroupEncoder {
 public:
  GroupEncoder(const MergeTask& task, const Footer& model, const TaskResources& resources)
      : task_(task),
        model_(model),
        leaves_(model.schema().leaves),
        resources_(resources),
        fingerprints_(leaves_.size()) {}

  Result<EncodedGroup> Run(const MergeSegment& segment) {
    const auto footer = LibraryFooterOf(model_);
    BandFiles files;
    EncodedGroup encoded;
    const Type& schema = model_.schema().type;
    const LeafCost cost{kMemoryPerLeaf +
                        GrowthInWriter(FileFormat::kParquet, schema, segment.CountBytes())};
    for (const Band band : BandsOf(schema, cost, resources_.band_memory)) {
      if (encoded.file) files.push_back(std::move(encoded.file));
      RC_ASSIGN(encoded.file, EncodeBand(*footer->schema()->group_node(), band, segment));
    }
    if (!files.empty()) {
      files.push_back(
          std::exchange(encoded.file, std::make_unique<MemoryFile>(FileEntry{task_.output})));
      Splicer splicer(*encoded.file);
      RC_TRY(JoinBands({&files, 1}, splicer));
    }
    for (const Fingerprint& fingerprint : fingerprints_)
      encoded.fingerprints.push_back(fingerprint.value());
    return encoded;
  }

 private:
  Result<std::unique_ptr<MemoryFile>> EncodeBand(const parquet::schema::GroupNode& all, Band band,
                                                 const MergeSegment& segment) {
    parquet::schema::NodeVector columns;
    for (const size_t column : band.Columns())
      columns.push_back(all.field(static_cast<int>(column)));
    const auto root = std::static_pointer_cast<parquet::schema::GroupNode>(
        parquet::schema::GroupNode::Make(all.name(), all.repetition(), columns));
    parquet::SchemaDescriptor schema;
    schema.Init(root);
    const size_t first_leaf = model_.schema().root.children[band.first].first_leaf;
    RC_ASSIGN(const auto properties,
              PropertiesLike(model_, schema, first_leaf, segment.CountRows()));
    auto file = std::make_unique<MemoryFile>(FileEntry{task_.output});
    const auto writer =
        parquet::ParquetFileWriter::Open(std::make_shared<WriterStream>(*file), root, properties);
    parquet::RowGroupWriter* group = writer->AppendBufferedRowGroup();
    const size_t at_once = std::clamp<size_t>(kOpenLeaves / leaves_.size(), 1, kSourcesAtOnce);
    for (const auto some : std::views::chunk(segment.pieces, at_once))
      RC_TRY(Add(some, first_leaf, *group));
    writer->Close();
    return file;
  }

  Status Open(const FileEntry& entry, Source& source) const {
    RC_ASSIGN(source.file, OpenForMerge(resources_.storage, entry));
    RC_ASSIGN(source.footer, Footer::Read(*source.file, Footer::ForPages));
    const std::vector<LeafColumn>& own = source.footer->schema().leaves;
    size_t next = 0;
    for (const LeafColumn& leaf : leaves_) {
      const bool has_it = next < own.size() && own[next].path == leaf.path;
      source.leaves.push_back(has_it ? std::optional(next++) : std::nullopt);
    }
    return next == own.size() ? Status() : ChangedSincePlanned();
  }

  Status Add(std::span<const MergePiece> pieces, size_t first_leaf,
             parquet::RowGroupWriter& group) {
    RC_TRY(resources_.progress.CheckCancelled());
    std::vector<Source> sources(pieces.size());
    // The pieces of one file share the first one's reader.
    std::vector<size_t> owners(pieces.size());
    for (size_t i = 1; i < pieces.size(); ++i)
      owners[i] = pieces[i].source == pieces[i - 1].source ? owners[i - 1] : i;
    RC_TRY(resources_.pool.ForEach(pieces.size(), [&](size_t i) {
      return owners[i] == i ? Open(task_.sources[pieces[i].source], sources[i]) : Status();
    }));
    const auto add_leaf = [&](size_t leaf) -> Status {
      for (size_t i = 0; i < pieces.size(); ++i) {
        const Source& source = sources[owners[i]];
        RC_TRY(Guarded(*source.file, [&] {
          return AddLeaf(source, pieces[i], first_leaf + leaf,
                         *group.column(static_cast<int>(leaf)));
        }));
      }
      return {};
    };
    RC_TRY(resources_.pool.ForEach(group.num_columns(), add_leaf));
    // Freeing a footer costs about as much as reading it.
    return resources_.pool.ForEach(pieces.size(), [&](size_t i) {
      sources[i] = {};
      resources_.progress.Advance(pieces[i].bytes * group.num_columns() / std::ssize(leaves_));
      return Status();
    });
  }

  Status AddLeaf(const Source& source, const MergePiece& piece, size_t leaf,
                 parquet::ColumnWriter& writer) {
    const LeafColumn& column = leaves_[leaf];
    const auto write = [&](const Slots& slots) {
      fingerprints_[leaf].Add(slots);
      WriteSlots(column.type, slots, writer);
      return Status();
    };
    ValueBatch values{.lane = LaneOf(column.type)};
    if (!source.leaves[leaf]) {
      const std::vector<int16_t> zeros(std::min(piece.rows, kRowsAtOnce));
      for (int64_t left = piece.rows; left > 0; left -= kRowsAtOnce) {
        const auto levels = std::span(zeros).first(std::min(left, kRowsAtOnce));
        RC_TRY(write({levels.size(), levels,
                      levels.first(column.levels.repetition > 0 ? levels.size() : 0), &values}));
      }
      return {};
    }
    const Chunk chunk = source.footer->ChunkAt(piece.group, *source.leaves[leaf]);
    // The writer starts pages only with a row, so a list has to reach it in one stretch.
    if (piece.rows == chunk.rows && column.levels.repetition == 0) return ReadChunk(chunk, write);
    RC_ASSIGN(auto reader, ChunkReader::Open(chunk));
    LeafCursor cursor(std::move(reader), column.levels);
    for (int64_t row = 0, end = piece.first_row + piece.rows; row < end;) {
      const int64_t rows =
          std::min(kRowsAtOnce, (row < piece.first_row ? piece.first_row : end) - row);
      values = {.lane = values.lane};
      RC_TRY(cursor.Take(rows, values));
      Slots slots = cursor.taken();
      slots.values = &values;
      if (row >= piece.first_row) RC_TRY(write(slots));
      row += rows;
    }
    return {};
  }

  const MergeTask& task_;
  const Footer& model_;
  const std::vector<LeafColumn>& leaves_;
  const TaskResources& resources_;
  std::vector<Fingerprint> fingerprints_;
};
}  // namespace

Result<EncodedGroup> EncodeGroup(const MergeTask& task, const MergeSegment& segment,
                                 const Footer& model, const TaskResources& resources) {
  return Guarded(model.file(), [&] { return GroupEncoder(task, model, resources).Run(segment); });
}

}  // namespace recolumn::parquet_format
