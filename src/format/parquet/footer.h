// The footer of a Parquet file, and where it says that things are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/thrift_tree.h"
#include "format/parquet/fields.h"
#include "format/parquet/schema.h"
#include "format/parquet/writer_traits.h"
#include "storage/storage.h"

namespace recolumn::parquet_format {

struct Range {
  int64_t offset = 0;
  int64_t length = 0;

  int64_t end() const { return offset + length; }
};

/// The footer's bytes. `tail` is the end of the file, or as much of it as was read already.
Result<std::string> ReadFooterBytes(FileReader& file, std::string tail = {});

std::unexpected<Error> Damaged(const FileReader& file, const std::string& how);
std::unexpected<Error> Encrypted(const FileReader& file);

struct PageEncodings {
  bool has_dictionary_pages = false;
  bool has_plain_pages = false;  // In any other encoding.
};

/// One leaf of one row group.
struct Chunk {
  FileReader& file;
  const thrift::Value& entry;  // The ColumnChunk.
  const LeafColumn& leaf;
  Range range;        // Of its pages.
  int64_t first_row;  // Within the file, from 0.
  int64_t rows;
  WriterDefects defects;

  const thrift::Value& meta() const { return entry[column_chunk::kMeta]; }
  int64_t codec() const { return meta()[chunk_meta::kCodec].number; }
  int64_t levels() const { return meta()[chunk_meta::kValues].number; }
  bool UsesEncoding(int64_t wanted) const;
  /// Errs towards plain pages.
  PageEncodings Encodings() const;

  std::optional<Range> ColumnIndex() const;
  std::optional<Range> OffsetIndex() const;
  Result<std::optional<Range>> BloomFilter() const;
};

/// Every row group has a chunk for every leaf, and each lies within the file.
class Footer {
 public:
  /// `file` must outlive the footer.
  static Result<Footer> Read(FileReader& file, thrift::FieldFilter wants = nullptr);
  /// Of each chunk, only what it takes to read its pages.
  static bool ForPages(std::span<const int16_t> path);

  FileReader& file() const { return *file_; }
  const thrift::Value& tree() const { return tree_; }
  const Schema& schema() const { return schema_; }
  const KeyValues& key_values() const { return key_values_; }
  const std::vector<thrift::Value>& groups() const { return tree_[file_meta::kRowGroups].items; }
  int64_t rows() const { return first_rows_.back(); }
  Chunk ChunkAt(size_t group, size_t leaf) const;

 private:
  explicit Footer(FileReader& file) : file_(&file) {}
  Status LocateChunks(int64_t data_end);

  FileReader* file_;
  thrift::Value tree_;
  Schema schema_;
  KeyValues key_values_;
  WriterDefects defects_;
  std::vector<int64_t> first_rows_ = {0};
  std::vector<Range> ranges_;  // By row group, then by leaf.
};

/// Reads a column index or an offset index, if there is one.
Result<std::optional<thrift::Value>> ReadIndex(FileReader& file, std::optional<Range> range);

/// Where the chunk that a ColumnMetaData describes starts. 0 if it has no page.
int64_t ChunkStart(const thrift::Value& meta);

}  // namespace recolumn::parquet_format
