#include "format/parquet/footer.h"

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "format/parquet/leaf_type.h"
#include "format/parquet/page_stream.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

constexpr int64_t kTrailerBytes = 8;  // The footer's length, then the magic.
constexpr int64_t kMagicBytes = 4;

std::optional<Range> RangeOf(const Value& entry, FieldId offset, FieldId length) {
  const Range range{entry[offset].number, entry[length].number};
  if (range.offset <= 0 || range.length <= 0) return std::nullopt;
  return range;
}

// The length of a chunk whose recorded one cannot be trusted.
Result<int64_t> MeasureChunk(FileReader& file, Range rest_of_data, int64_t levels) {
  PageStream pages(file, rest_of_data);
  while (levels > 0) {
    RC_ASSIGN(const Page page, pages.NextHeader());
    if (page.IsData()) levels -= page.values();
  }
  return pages.position() - rest_of_data.offset;
}

}  // namespace

std::unexpected<Error> Damaged(const FileReader& file, const std::string& how) {
  return FailAt(ErrorKind::kBadInput, file.entry().path, "the Parquet file is damaged: " + how,
                "restore the file, or set it aside with `recolumn repair --quarantine`");
}

std::unexpected<Error> Encrypted(const FileReader& file) {
  return FailAt(ErrorKind::kRefused, file.entry().path, "the file is encrypted",
                "rewrite it with an engine that holds its keys");
}

Result<std::string> ReadFooterBytes(FileReader& file, std::string tail) {
  const int64_t size = file.entry().version.size;
  if (size < kMagicBytes + kTrailerBytes) return Damaged(file, "it is too short");
  if (std::ssize(tail) < kTrailerBytes) {
    RC_ASSIGN(tail, ReadRange(file, size - kTrailerBytes, kTrailerBytes));
  }
  if (tail.ends_with(kEncryptedMagic)) return Encrypted(file);
  if (!tail.ends_with(kMagic)) return Damaged(file, "it does not end with a footer");
  tail.resize(tail.size() - kMagicBytes);
  uint32_t length = 0;
  std::memcpy(&length, &tail[tail.size() - sizeof(length)], sizeof(length));
  tail.resize(tail.size() - sizeof(length));
  if (length > size - kMagicBytes - kTrailerBytes) {
    return Damaged(file, "its footer is longer than the file");
  }
  if (length > kLargestParquetFooter)
    return At(file.entry().path, Result<std::string>(FooterTooLarge(kLargestParquetFooter)));
  if (length > tail.size()) return ReadRange(file, size - kTrailerBytes - length, length);
  tail.erase(0, tail.size() - length);
  return tail;
}

Result<std::optional<Value>> ReadIndex(FileReader& file, std::optional<Range> range) {
  if (!range) return std::nullopt;
  RC_ASSIGN(const std::string bytes, ReadRange(file, range->offset, range->length));
  auto index = thrift::Parse(bytes);
  if (!index) return Damaged(file, "a page index cannot be read");
  return *std::move(index);
}

int64_t ChunkStart(const Value& meta) {
  const int64_t data = meta[chunk_meta::kDataOffset].number;
  const int64_t dictionary = meta[chunk_meta::kDictionaryOffset].number;
  // An empty chunk may have a dictionary page and no data page.
  return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
}

bool Chunk::UsesEncoding(int64_t wanted) const {
  return std::ranges::contains(meta()[chunk_meta::kEncodings].items, wanted, &Value::number);
}

PageEncodings Chunk::Encodings() const {
  const auto& counts = meta()[chunk_meta::kEncodingStats].items;
  if (counts.empty()) {
    // PLAIN may be the dictionary page's own encoding, or a data page's.
    const bool has_dictionary =
        UsesEncoding(encoding::kPlainDictionary) || UsesEncoding(encoding::kRleDictionary);
    return {has_dictionary, !has_dictionary || UsesEncoding(encoding::kPlain)};
  }
  PageEncodings found;
  for (const Value& count : counts) {
    if (count[encoding_stats::kPageType].number == page_type::kDictionary) continue;
    const bool is_dictionary = encoding::IsDictionary(count[encoding_stats::kEncoding].number);
    (is_dictionary ? found.has_dictionary_pages : found.has_plain_pages) = true;
  }
  return found;
}

std::optional<Range> Chunk::ColumnIndex() const {
  return RangeOf(entry, column_chunk::kColumnIndexOffset, column_chunk::kColumnIndexLength);
}

std::optional<Range> Chunk::OffsetIndex() const {
  return RangeOf(entry, column_chunk::kOffsetIndexOffset, column_chunk::kOffsetIndexLength);
}

Result<std::optional<Range>> Chunk::BloomFilter() const {
  const int64_t offset = meta()[chunk_meta::kBloomOffset].number;
  if (offset <= 0) return std::nullopt;
  // Older writers give no length, so it comes from the filter's header.
  constexpr int64_t kLongestHeader = 256;
  const int64_t left = file.entry().version.size - offset;
  RC_ASSIGN(const std::string bytes, ReadRange(file, offset, std::min(kLongestHeader, left)));
  size_t header_length = 0;
  const auto header = thrift::Parse(bytes, &header_length);
  const int64_t bitset = header ? (*header)[bloom_header::kBytes].number : 0;
  if (bitset <= 0 || bitset > left - static_cast<int64_t>(header_length)) {
    return Damaged(file, "a bloom filter cannot be read");
  }
  return Range{offset, static_cast<int64_t>(header_length) + bitset};
}

bool Footer::ForPages(std::span<const int16_t> path) {
  if (path.size() != 4 || path.front() != file_meta::kRowGroups) return true;
  return path.back() != chunk_meta::kEncodings && path.back() != chunk_meta::kPath &&
         path.back() < chunk_meta::kStatistics;
}

Result<Footer> Footer::Read(FileReader& file, thrift::FieldFilter wants) {
  RC_ASSIGN(const std::string bytes, ReadFooterBytes(file));
  auto tree = thrift::Parse(bytes, nullptr, wants);
  if (!tree) return Damaged(file, "its footer cannot be read (" + tree.error().what + ")");
  if (tree->Has(file_meta::kEncryption)) return Encrypted(file);

  Footer footer(file);
  footer.tree_ = *std::move(tree);
  footer.defects_ = DefectsOf(footer.tree_[file_meta::kCreatedBy].bytes);
  for (const Value& pair : footer.tree_[file_meta::kKeyValues].items) {
    footer.key_values_[pair[key_value::kKey].bytes] = pair[key_value::kValue].bytes;
  }
  RC_ASSIGN(footer.schema_, At(file.entry().path, ReadSchema(footer.tree_[file_meta::kSchema].items,
                                                             CalendarsOf(footer.key_values_))));
  RC_TRY(footer.LocateChunks(file.entry().version.size - kTrailerBytes - std::ssize(bytes)));
  return footer;
}

Status Footer::LocateChunks(int64_t data_end) {
  for (const Value& group : groups()) {
    const auto& entries = group[row_group::kColumns].items;
    const int64_t group_rows = group[row_group::kRows].number;
    if (entries.size() != schema_.leaves.size() || group_rows < 0 ||
        group_rows > INT64_MAX - rows()) {
      return Damaged(*file_, "a row group does not fit the schema");
    }
    first_rows_.push_back(rows() + group_rows);
    for (size_t leaf = 0; leaf < entries.size(); ++leaf) {
      if (!entries[leaf][column_chunk::kFilePath].bytes.empty()) {
        return FailAt(ErrorKind::kRefused, file_->entry().path,
                      "the file's columns are stored in other files");
      }
      const Value& meta = entries[leaf][column_chunk::kMeta];
      const int64_t levels = meta[chunk_meta::kValues].number;
      Range range{ChunkStart(meta), meta[chunk_meta::kStoredSize].number};
      if (meta.Optional(chunk_meta::kType) != PhysicalCode(schema_.leaves[leaf].type.physical)) {
        return Damaged(*file_, "a column's type differs from the schema's");
      }
      if (levels < 0 || range.length < 0 || range.offset < (range.length > 0 ? kMagicBytes : 0) ||
          range.length > data_end - range.offset) {
        return Damaged(*file_, "a column lies outside the file");
      }
      if (defects_.short_chunk_sizes) {
        RC_ASSIGN(range.length,
                  MeasureChunk(*file_, {range.offset, data_end - range.offset}, levels));
      }
      ranges_.push_back(range);
    }
  }
  return {};
}

Chunk Footer::ChunkAt(size_t group, size_t leaf) const {
  return {.file = *file_,
          .entry = groups()[group][row_group::kColumns].items[leaf],
          .leaf = schema_.leaves[leaf],
          .range = ranges_[group * schema_.leaves.size() + leaf],
          .first_row = first_rows_[group],
          .rows = first_rows_[group + 1] - first_rows_[group],
          .defects = defects_};
}

}  // namespace recolumn::parquet_format
