// Encoding pieces of row groups again as one, slot by slot, so that every stored form stays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "format/parquet/footer.h"
#include "format/splice.h"
#include "format/task.h"
#include "model/merge_task.h"

namespace recolumn::parquet_format {

struct EncodedGroup {
  std::unique_ptr<MemoryFile> file;    // A Parquet file of that one group.
  std::vector<uint64_t> fingerprints;  // By leaf.
};

/// The group gets the schema of `model`, and the codecs, indexes and bloom filters of its first.
Result<EncodedGroup> EncodeGroup(const MergeTask& task, const MergeSegment& segment,
                                 const Footer& model, const TaskResources& resources);

}  // namespace recolumn::parquet_format
