#include "format/orc/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "format/orc/fields.h"
#include "format/orc/orc_file.h"
#include "format/orc/statistics.h"
#include "format/orc/stripe.h"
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

// The library does not check that a stripe lists an encoding for every column.
Result<Stripe> WithFooter(const OrcFile& file, FileReader& source, const Stripe& listed) {
  return ReadStripe(source, file.tail, listed, file.reader->getType().getMaximumColumnId() + 1);
}

uint64_t EncodingOf(const Stripe& stripe, const orc::Type& leaf) {
  return stripe.encodings[leaf.getColumnId()].Number(encoding::kKind);
}

bool IsDictionary(uint64_t kind) {
  return kind == orc::ColumnEncodingKind_DICTIONARY ||
         kind == orc::ColumnEncodingKind_DICTIONARY_V2;
}

std::string EncodingName(uint64_t kind) {
  constexpr std::array kNames = {"DIRECT", "DICTIONARY", "DIRECT_V2", "DICTIONARY_V2"};
  return kind < kNames.size() ? kNames[kind] : "UNKNOWN";
}

// For each leaf, whether it has one entry, a value or a NULL, in every row.
void MarkOnePerRow(const Type& type, bool is_one_per_row, std::vector<bool>& marks) {
  if (!type.IsNested()) marks.push_back(is_one_per_row);
  for (const Field& child : type.children) {
    MarkOnePerRow(child.type, is_one_per_row && type.kind == TypeKind::kStruct, marks);
  }
}

// The part of each column's chunk that its streams tell.
std::map<uint64_t, ChunkLayout> StreamsByColumn(const Stripe& stripe) {
  std::map<uint64_t, ChunkLayout> chunks;
  for (const Stream& stream : stripe.streams) {
    ChunkLayout& chunk = chunks[stream.column];
    chunk.stored_bytes += stream.length;
    chunk.has_page_index |= stream.kind == orc::StreamKind_ROW_INDEX;
    chunk.has_bloom_filter |= stream.kind == orc::StreamKind_BLOOM_FILTER ||
                              stream.kind == orc::StreamKind_BLOOM_FILTER_UTF8;
  }
  return chunks;
}

GroupLayout StripeLayout(const OrcFile& file, const Stripe& stripe, uint64_t index) {
  const orc::Reader& reader = *file.reader;
  GroupLayout group{.rows = stripe.rows, .offset = stripe.offset, .stored_bytes = LengthOf(stripe)};
  std::unique_ptr<orc::Statistics> statistics;
  if (index < reader.getNumberOfStripeStatistics()) {
    statistics = reader.getStripeStatistics(index, /*includeRowIndex=*/false);
  } else if (reader.getNumberOfStripes() == 1) {
    statistics = reader.getStatistics();
  }
  const std::vector<LeafSummary> summaries = SummariesOf(file, statistics.get(), group.rows);
  std::vector<bool> is_one_per_row;
  MarkOnePerRow(file.schema, true, is_one_per_row);
  std::map<uint64_t, ChunkLayout> streams = StreamsByColumn(stripe);
  for (size_t leaf = 0; leaf < summaries.size(); ++leaf) {
    const uint64_t column = file.leaves[leaf]->getColumnId();
    const LeafSummary& summary = summaries[leaf];
    ChunkLayout& chunk = group.chunks.emplace_back(streams[column]);
    chunk.encodings = EncodingName(EncodingOf(stripe, *file.leaves[leaf]));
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
  return WithOrcFile(file, [&](const OrcFile& opened) -> Result<FileLayout> {
    const orc::Reader& reader = *opened.reader;
    FileLayout layout{.description = {std::make_shared<FileShape>(ShapeOf(opened)),
                                      static_cast<int64_t>(reader.getNumberOfRows())},
                      .native_schema = NativeSchema(reader.getType())};
    for (const std::string& key : reader.getMetadataKeys()) {
      layout.metadata.emplace_back(key, reader.getMetadataValue(key));
    }
    RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(opened.tail));
    for (const Stripe& listed : stripes) {
      RC_ASSIGN(const Stripe stripe, WithFooter(opened, file, listed));
      layout.groups.push_back(StripeLayout(opened, stripe, layout.groups.size()));
    }
    return layout;
  });
}

Result<std::vector<LeafSummary>> Summarize(FileReader& file) {
  return WithOrcFile(file, [&](const OrcFile& opened) -> Result<std::vector<LeafSummary>> {
    std::vector<LeafSummary> summaries = FileSummaries(opened);
    RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(opened.tail));
    for (const Stripe& listed : stripes) {
      RC_ASSIGN(const Stripe stripe, WithFooter(opened, file, listed));
      for (size_t leaf = 0; leaf < summaries.size(); ++leaf) {
        const bool is_dictionary = IsDictionary(EncodingOf(stripe, *opened.leaves[leaf]));
        summaries[leaf].has_dictionary_pages |= is_dictionary;
        summaries[leaf].has_plain_pages |= !is_dictionary;
      }
    }
    return summaries;
  });
}

}  // namespace recolumn::orc_format
