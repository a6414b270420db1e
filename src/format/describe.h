// Reading files of any format. The format is told by content, never by name.
//
// A file that is empty, cut or foreign gives kBadInput, and an encrypted one kRefused.
#pragma once

#include <functional>
#include <vector>

#include "format/shape_cache.h"
#include "model/file_description.h"
#include "model/file_layout.h"
#include "storage/storage.h"

namespace recolumn {

inline constexpr const char* kNeitherFormat = "the file is neither Parquet nor ORC";

/// The quick look that a survey takes at every file.
Result<FileDescription> DescribeFile(FileReader& file, ShapeCache& shapes);

/// Everything in the footer.
Result<FileLayout> InspectFile(FileReader& file);

/// One summary for each leaf, from the footer alone.
Result<std::vector<LeafSummary>> SummarizeLeaves(FileReader& file);

using BatchVisitor = std::function<Status(const ValueBatch&)>;

/// Reads every value of a leaf, as stored: no calendar or time zone is applied.
Status ScanLeaf(FileReader& file, size_t leaf, const BatchVisitor& visit);

}  // namespace recolumn
