#include "format/orc/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "format/orc/fields.h"
#include "format/orc/orc_file.h"
#include "format/orc/statistics.h"
#include "format/orc/types.h"
#include "schema/type_text.h"

namespace recolumn::orc_format {
namespace {

std::vector<LeafSummary> SummariesOf(const OrcFile& file, const orc::Statistics* statistics,
                                     uint64_t rows) {
  std::vector<LeafSummary> summaries;
  for (const Leaf& leaf : LeavesOf(file.schema)) {
    const orc::Type& column = *file.leaves[summaries.size()];
    summaries.push_back(TrustedSummary(*file.reader, statistics, rows, column, *leaf.type));
  }
  return summaries;
}

std::vector<LeafSummary> FileSummaries(const OrcFile& file) {
  return SummariesOf(file, file.reader->getStatistics().get(), file.reader->getNumberOfRows());
}

std::string WriterOf(const orc::Reader& reader) {
  const std::string spark_key = "org.apache.spark.version";
  std::string software = reader.getSoftwareVersion();
  if (reader.hasMetadataValue(kWriterModelKey))
    software = fmt::format("{} ({})", reader.getMetadataValue(kWriterModelKey), software);
  if (!reader.hasMetadataValue(spark_key)) return software;
  return fmt::format("{} (Spark {})", software, reader.getMetadataValue(spark_key));
}

// Only timestamps depend on it, and it costs the read of a stripe's footer.
std::string WriterZoneOf(const OrcFile& file) {
  const auto needs_zone = [](const orc::Type* leaf) { return leaf->getKind() == orc::TIMESTAMP; };
  if (file.reader->getNumberOfStripes() == 0 || std::ranges::none_of(file.leaves, needs_zone)) {
    return {};
  }
  return file.reader->getStripe(0)->getWriterTimezone();
}

FileShape ShapeOf(const OrcFile& file) {
  FileShape shape{.format = FileFormat::kOrc,
                  .schema = file.schema,
                  .writer = WriterOf(*file.reader),
                  .writer_zone = WriterZoneOf(file),
                  .calendar = HasDates(file.schema) ? file.calendar : Calendar::kProleptic,
                  .names_calendar = file.tail.footer.Has(footer::kCalendar),
                  .transactional = file.transactional};
  const std::vector<LeafSummary> summaries = FileSummaries(file);
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (summaries[i].values == 0) shape.null_leaves.push_back(i);
  }
  return shape;
}

std::string KeyOf(const OrcFile& file, const FileShape& shape) {
  std::string key =
      fmt::format("ORC {:?} {:?} {:?} {} {}", file.reader->getType().toString(), shape.writer,
                  shape.writer_zone, shape.null_leaves, shape.names_calendar);
  for (const Leaf& leaf : LeavesOf(shape.schema)) {
    key += fmt::format(" {} {}", TypeText(*leaf.type), static_cast<int>(leaf.type->calendar));
  }
  return key;
}

// Only the library's row reader checks that a stripe lists an encoding for every column. With no
// column selected, it reads little but the stripe's footer.
std::unique_ptr<orc::StripeInformation> CheckedStripe(const orc::Reader& reader, uint64_t index) {
  auto stripe = reader.getStripe(index);
  const auto rows = reader.createRowReader(
      orc::RowReaderOptions().include(std::list<uint64_t>()).range(stripe->getOffset(), 1));
  rows->next(*rows->createRowBatch(1));
  return stripe;
}

bool IsDictionary(orc::ColumnEncodingKind encoding) {
  return encoding == orc::ColumnEncodingKind_DICTIONARY ||
         encoding == orc::ColumnEncodingKind_DICTIONARY_V2;
}

std::string EncodingName(orc::ColumnEncodingKind encoding) {
  constexpr std::array kNames = {"DIRECT", "DICTIONARY", "DIRECT_V2", "DICTIONARY_V2"};
  return static_cast<size_t>(encoding) < kNames.size() ? kNames[encoding] : "UNKNOWN";
}

// For each leaf, whether it has one entry, a value or a NULL, in every row.
void MarkOnePerRow(const Type& type, bool is_one_per_row, std::vector<bool>& marks) {
  if (!type.IsNested()) marks.push_back(is_one_per_row);
  for (const Field& child : type.children) {
    MarkOnePerRow(child.type, is_one_per_row && type.kind == TypeKind::kStruct, marks);
  }
}

// The part of each column's chunk that its streams tell.
std::map<uint64_t, ChunkLayout> StreamsByColumn(const orc::StripeInformation& stripe) {
  std::map<uint64_t, ChunkLayout> chunks;
  for (uint64_t i = 0; i < stripe.getNumberOfStreams(); ++i) {
    const auto stream = stripe.getStreamInformation(i);
    ChunkLayout& chunk = chunks[stream->getColumnId()];
    chunk.stored_bytes += stream->getLength();
    chunk.has_page_index |= stream->getKind() == orc::StreamKind_ROW_INDEX;
    chunk.has_bloom_filter |= stream->getKind() == orc::StreamKind_BLOOM_FILTER ||
                              stream->getKind() == orc::StreamKind_BLOOM_FILTER_UTF8;
  }
  return chunks;
}

GroupLayout StripeLayout(const OrcFile& file, uint64_t index) {
  const orc::Reader& reader = *file.reader;
  const auto stripe = CheckedStripe(reader, index);
  GroupLayout group{.rows = static_cast<int64_t>(stripe->getNumberOfRows()),
                    .offset = static_cast<int64_t>(stripe->getOffset()),
                    .stored_bytes = static_cast<int64_t>(stripe->getLength())};
  std::unique_ptr<orc::Statistics> statistics;
  if (index < reader.getNumberOfStripeStatistics()) {
    statistics = reader.getStripeStatistics(index, /*includeRowIndex=*/false);
  } else if (reader.getNumberOfStripes() == 1) {
    statistics = reader.getStatistics();
  }
  const std::vector<LeafSummary> summaries = SummariesOf(file, statistics.get(), group.rows);
  std::vector<bool> is_one_per_row;
  MarkOnePerRow(file.schema, true, is_one_per_row);
  std::map<uint64_t, ChunkLayout> streams = StreamsByColumn(*stripe);
  for (size_t leaf = 0; leaf < summaries.size(); ++leaf) {
    const uint64_t column = file.leaves[leaf]->getColumnId();
    const LeafSummary& summary = summaries[leaf];
    ChunkLayout& chunk = group.chunks.emplace_back(streams[column]);
    chunk.encodings = EncodingName(stripe->getColumnEncoding(column));
    chunk.codec = orc::compressionKindToString(reader.getCompression());
    chunk.values = is_one_per_row[leaf] ? group.rows : summary.values.value_or(0);
    if (is_one_per_row[leaf] && summary.values) chunk.nulls = group.rows - *summary.values;
    chunk.min = summary.min;
    chunk.max = summary.max;
  }
  return group;
}

std::string NativeSchema(const orc::Type& root) {
  std::string text = "struct<\n";
  for (uint64_t i = 0; i < root.getSubtypeCount(); ++i) {
    text += fmt::format("  {}:{}{}\n", PathText({root.getFieldName(i)}),
                        root.getSubtype(i)->toString(), i + 1 < root.getSubtypeCount() ? "," : "");
  }
  return text + ">\n";
}

}  // namespace

Result<FileDescription> Describe(FileReader& file, ShapeCache& shapes) {
  return WithOrcFile(file, [&](const OrcFile& opened) -> Result<FileDescription> {
    const FileShape shape = ShapeOf(opened);
    RC_ASSIGN(auto shared, shapes.Get(KeyOf(opened, shape), [&] { return FileShape(shape); }));
    return FileDescription{std::move(shared),
                           static_cast<int64_t>(opened.reader->getNumberOfRows())};
  });
}

Result<FileLayout> Inspect(FileReader& file) {
  return WithOrcFile(file, [](const OrcFile& opened) -> Result<FileLayout> {
    const orc::Reader& reader = *opened.reader;
    FileLayout layout{.description = {std::make_shared<FileShape>(ShapeOf(opened)),
                                      static_cast<int64_t>(reader.getNumberOfRows())},
                      .native_schema = NativeSchema(reader.getType())};
    for (const std::string& key : reader.getMetadataKeys()) {
      layout.metadata.emplace_back(key, reader.getMetadataValue(key));
    }
    for (uint64_t i = 0; i < reader.getNumberOfStripes(); ++i) {
      layout.groups.push_back(StripeLayout(opened, i));
    }
    return layout;
  });
}

Result<std::vector<LeafSummary>> Summarize(FileReader& file) {
  return WithOrcFile(file, [](const OrcFile& opened) -> Result<std::vector<LeafSummary>> {
    std::vector<LeafSummary> summaries = FileSummaries(opened);
    for (uint64_t i = 0; i < opened.reader->getNumberOfStripes(); ++i) {
      const auto stripe = CheckedStripe(*opened.reader, i);
      for (size_t leaf = 0; leaf < summaries.size(); ++leaf) {
        const bool is_dictionary =
            IsDictionary(stripe->getColumnEncoding(opened.leaves[leaf]->getColumnId()));
        summaries[leaf].has_dictionary_pages |= is_dictionary;
        summaries[leaf].has_plain_pages |= !is_dictionary;
      }
    }
    return summaries;
  });
}

}  // namespace recolumn::orc_format
