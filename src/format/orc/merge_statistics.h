// A column's statistics for the file, from those of its stripes.
#pragma once

#include <span>
#include <vector>

#include "format/orc/message.h"

namespace recolumn::orc_format {

Result<Message> MergeStatistics(std::span<const Message> parts);

/// The same for every column. There is at least one stripe.
Result<std::vector<Message>> MergeStripes(std::span<const std::vector<Message>> by_stripe);

}  // namespace recolumn::orc_format
