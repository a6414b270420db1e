// Puts a new file together from row groups of others, whose bytes stay as they are.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "format/parquet/footer.h"
#include "format/splice.h"

namespace recolumn::parquet_format {

class GroupSplicer {
 public:
  /// The file gets the schema and the metadata of `model`. `out` holds the magic already.
  GroupSplicer(const Footer& model, Splicer& out) : model_(model), out_(out) {}

  /// Adds the row group that has this index in each of the `bands`, which together have the
  /// model's leaves.
  Status AddGroup(std::span<const Footer> bands, size_t index);
  Status WriteTail();

 private:
  struct Indexes {
    std::string column;
    std::string offsets;
  };

  Status KeepIndexes(const Chunk& chunk, int64_t shift);

  const Footer& model_;
  Splicer& out_;
  std::vector<thrift::Value> groups_;
  std::vector<Indexes> indexes_;  // By group, then by leaf.
};

/// Writes one file with a row group for each of the `groups` that has rows.
Status JoinBands(std::span<const BandFiles> groups, Splicer& out);

}  // namespace recolumn::parquet_format
