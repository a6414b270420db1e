// What all uses of the library's writer have in common.
#pragma once

#include <orc/Writer.hh>

#include "format/orc/compression.h"

namespace recolumn::orc_format {

/// The writer ends a stripe only when it is closed.
orc::WriterOptions WriterOptionsFor(const Compression& compression);

}  // namespace recolumn::orc_format
