// Puts files that hold the same rows, and other columns, side by side.
#pragma once

#include <span>

#include "format/splice.h"

namespace recolumn::orc_format {

/// Writes one file with a stripe for each of the `groups` that has rows. All have one compression.
Status JoinBands(std::span<const BandFiles> groups, Splicer& out);

}  // namespace recolumn::orc_format
