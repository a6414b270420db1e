// Encoding pieces of stripes again as one.
#pragma once

#include <memory>

#include "format/orc/orc_file.h"
#include "format/splice.h"
#include "format/task.h"
#include "model/merge_task.h"

namespace recolumn::orc_format {

/// An ORC file, read back and compared, with the types, codec and bloom filters of `model`.
Result<std::unique_ptr<MemoryFile>> EncodeStripe(const MergeTask& task, const MergeSegment& segment,
                                                 const OrcFile& model, FileReader& model_file,
                                                 const TaskResources& resources);

}  // namespace recolumn::orc_format
