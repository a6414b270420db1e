#include "format/parquet/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "format/output.h"
#include "format/parquet/bloom_filter.h"
#include "format/parquet/page_stream.h"
#include "format/parquet/plain.h"
#include "format/parquet/tally.h"
#include "storage/read_ahead.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

// A page header and the start of its body.
constexpr int64_t kProbeBytes = 96;

struct SeenPage {
  Range range;
  int64_t slots;
  std::optional<Value> statistics;
  int64_t first_row = 0;
  bool starts_a_row = true;
  Tally tally;
};

// False at the end of the chunk.
Result<bool> AddDataPage(PageStream& headers, std::vector<SeenPage>& seen) {
  while (!headers.AtEnd()) {
    const int64_t start = headers.position();
    RC_ASSIGN(const Page page, headers.NextHeader());
    if (!page.IsData()) continue;
    seen.push_back({{start, headers.position() - start}, page.values()});
    if (const Value* stats = page.details().Find(page.statistics_id())) {
      seen.back().statistics = *stats;
    }
    return true;
  }
  return false;
}

bool BoundsHold(const Type& type, const Tally& tally, const Value& min, const Value& max) {
  return !tally.min ||
         (ReadBound(type, min.bytes) == tally.min && ReadBound(type, max.bytes) == tally.max);
}

bool StatisticsHold(const Type& type, const Tally& tally, const Value& stats) {
  const auto hold = [&](FieldId min, FieldId max) {
    return !stats.Has(min) || !stats.Has(max) || BoundsHold(type, tally, stats[min], stats[max]);
  };
  return stats.Optional(statistics::kNulls).value_or(tally.nulls()) == tally.nulls() &&
         hold(statistics::kMin, statistics::kMax) &&
         hold(statistics::kLegacyMin, statistics::kLegacyMax);
}

bool LocationsHold(const Value& index, const std::vector<SeenPage>& pages) {
  return std::ranges::equal(
      index[offset_index::kPages].items, pages, [](const Value& location, const SeenPage& page) {
        return location[offset_index::kOffset].number == page.range.offset &&
               location[offset_index::kSize].number == page.range.length &&
               location[offset_index::kFirstRow].number == page.first_row && page.starts_a_row;
      });
}

bool ColumnIndexHolds(const Type& type, const Value& index, const std::vector<SeenPage>& pages) {
  const auto& null_pages = index[column_index::kNullPages].items;
  const auto& mins = index[column_index::kMins].items;
  const auto& maxes = index[column_index::kMaxes].items;
  const auto& nulls = index[column_index::kNulls].items;
  if (null_pages.size() != pages.size() || mins.size() != pages.size() ||
      maxes.size() != pages.size()) {
    return false;
  }
  for (size_t i = 0; i < pages.size(); ++i) {
    const Tally& tally = pages[i].tally;
    if ((null_pages[i].number != 0) != (tally.values == 0) ||
        (i < nulls.size() && nulls[i].number != tally.nulls()) ||
        !BoundsHold(type, tally, mins[i], maxes[i])) {
      return false;
    }
  }
  return true;
}

Status VerifySummaries(const Chunk& chunk, const std::vector<SeenPage>& pages) {
  const Type& type = chunk.leaf.type;
  Tally total;
  for (const SeenPage& page : pages) {
    total.Add(page.tally);
    RC_TRY(Expect(!page.statistics || StatisticsHold(type, page.tally, *page.statistics),
                  "a page's statistics are wrong"));
  }
  RC_TRY(Expect(StatisticsHold(type, total, chunk.meta()[chunk_meta::kStatistics]),
                "the statistics are wrong"));
  RC_ASSIGN(const auto locations, ReadIndex(chunk.file, chunk.OffsetIndex()));
  RC_TRY(Expect(!locations || LocationsHold(*locations, pages), "the offset index is wrong"));
  RC_ASSIGN(const auto bounds, ReadIndex(chunk.file, chunk.ColumnIndex()));
  return Expect(!bounds || ColumnIndexHolds(type, *bounds, pages), "the column index is wrong");
}

Status VerifyEncoded(const Chunk& chunk, uint64_t expected) {
  RC_ASSIGN(const auto bloom_filter, BloomFilter::Read(chunk));
  // Each header is read just after its values, so that a remote chunk is fetched only once.
  ReadAhead file(chunk.file, chunk.range.offset, chunk.range.length);
  PageStream headers(file, chunk.range);
  std::vector<SeenPage> pages;
  Fingerprint fingerprint;
  int64_t rows = 0;
  const auto compare = [&](const Slots& slots) -> Status {
    while (pages.empty() || pages.back().tally.slots >= pages.back().slots) {
      RC_ASSIGN(const bool added, AddDataPage(headers, pages));
      RC_TRY(Expect(added, "there are more values than the pages claim"));
      pages.back().first_row = rows;
      pages.back().starts_a_row = slots.RepetitionAt(0) == 0;
    }
    pages.back().tally.Add(slots);
    rows += slots.CountRowStarts();
    fingerprint.Add(slots);
    return Expect(!bloom_filter || bloom_filter->ContainsAll(*slots.values),
                  "the bloom filter misses a value");
  };
  RC_TRY(ReadChunk(
      {file, chunk.entry, chunk.leaf, chunk.range, chunk.first_row, chunk.rows, chunk.defects},
      compare));
  while (!headers.AtEnd()) RC_TRY(AddDataPage(headers, pages));
  RC_TRY(
      Expect(pages.empty() || pages[0].range.offset == chunk.meta()[chunk_meta::kDataOffset].number,
             "the first page is not where the footer says"));
  RC_TRY(Expect(fingerprint.value() == expected, "the values differ from what the source gives"));
  return VerifySummaries(chunk, pages);
}

// Compares what the two files hold at an offset that one of the chunks' metadata gives.
Status VerifyOffset(const Chunk& chunk, int64_t offset, const Chunk& source,
                    int64_t source_offset) {
  if (source_offset < source.range.offset || source_offset >= source.range.end()) return {};
  RC_TRY(Expect(offset - chunk.range.offset == source_offset - source.range.offset,
                "an offset points at the wrong page"));
  // A remote look takes two requests. The chunk's start and the next one's show that it is in
  // place.
  if (offset != chunk.range.offset && !SchemeOf(chunk.file.entry().path).empty()) return {};
  const int64_t length = std::min(kProbeBytes, source.range.end() - source_offset);
  RC_ASSIGN(const std::string copied, ReadRange(chunk.file, offset, length));
  RC_ASSIGN(const std::string original, ReadRange(source.file, source_offset, length));
  return Expect(copied == original, "a copied page differs from the source's");
}

Status VerifyCopied(const Chunk& chunk, const Chunk& source) {
  RC_TRY(Expect(chunk.range.length == source.range.length && chunk.levels() == source.levels() &&
                    chunk.codec() == source.codec(),
                "a copied column differs from the source's"));
  RC_TRY(VerifyOffset(chunk, chunk.range.offset, source, source.range.offset));
  RC_TRY(VerifyOffset(chunk, chunk.meta()[chunk_meta::kDataOffset].number, source,
                      source.meta()[chunk_meta::kDataOffset].number));
  RC_TRY(chunk.BloomFilter());
  if (chunk.range.offset == source.range.offset) return {};
  RC_ASSIGN(const auto index, ReadIndex(chunk.file, chunk.OffsetIndex()));
  RC_ASSIGN(const auto source_index, ReadIndex(source.file, source.OffsetIndex()));
  RC_TRY(Expect(index.has_value() == source_index.has_value(), "the offset index is missing"));
  if (!index) return {};
  const auto& pages = (*index)[offset_index::kPages].items;
  const auto& source_pages = (*source_index)[offset_index::kPages].items;
  RC_TRY(Expect(pages.size() == source_pages.size(), "the offset index is wrong"));
  for (size_t i = 0; i < pages.size(); ++i) {
    RC_TRY(VerifyOffset(chunk, pages[i][offset_index::kOffset].number, source,
                        source_pages[i][offset_index::kOffset].number));
  }
  return {};
}

Status VerifyChunk(const Chunk& chunk, const Chunk& source, const Expectation::Entry& expected) {
  RC_TRY(
      Expect(chunk.rows == source.rows && std::ranges::equal(chunk.meta()[chunk_meta::kPath].items,
                                                             chunk.leaf.path, {}, &Value::bytes),
             "the footer does not describe the column"));
  if (expected.way > Way::kAnnotation) return VerifyEncoded(chunk, expected.fingerprint);
  RC_TRY(VerifyCopied(chunk, source));
  if (expected.way == Way::kCopy) return {};
  RC_ASSIGN(const uint64_t found, FingerprintOf(chunk));
  return Expect(found == expected.fingerprint, "the values differ from the source's");
}

Status VerifyFile(FileReader& written, const Footer& source, const Type& schema,
                  const Expectation& expectation, WorkerPool& pool) {
  RC_TRY(Expect(written.entry().version.size == expectation.size, "its size is wrong"));
  RC_ASSIGN(const Footer footer, Footer::Read(written));
  RC_TRY(Expect(footer.schema().type == schema && footer.groups().size() == source.groups().size(),
                "its schema or its row groups are wrong"));
  const size_t leaves = footer.schema().leaves.size();
  return pool.ForEach(expectation.chunks.size(), [&](size_t i) {
    const Chunk chunk = footer.ChunkAt(i / leaves, i % leaves);
    const Expectation::Entry& expected = expectation.chunks[i];
    Status status = VerifyChunk(chunk, source.ChunkAt(i / leaves, expected.source_leaf), expected);
    if (!status) {
      status.error().what = fmt::format("column {}, row group {}: {}", PathText(chunk.leaf.field),
                                        i / leaves, status.error().what);
    }
    return status;
  });
}

}  // namespace

Status Verify(FileReader& written, const Footer& source, const Type& schema,
              const Expectation& expectation, WorkerPool& pool) {
  return AsVerification(VerifyFile(written, source, schema, expectation, pool), source.file());
}

}  // namespace recolumn::parquet_format
