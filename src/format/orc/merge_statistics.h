// A column's statistics for the file, from those of its stripes.
#pragma once

#include <span>

#include "format/orc/message.h"

namespace recolumn::orc_format {

Result<Message> MergeStatistics(std::span<const Message> parts);

}  // namespace recolumn::orc_format
