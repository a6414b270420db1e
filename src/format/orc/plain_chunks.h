// Uncompressed streams for a file whose codec recolumn cannot write.
#pragma once

#include "format/orc/column_encoder.h"

namespace recolumn::orc_format {

/// Cuts the streams into chunks that are stored as they are, and has the index point into those.
Status WrapInChunks(NewColumn& column, orc::TypeKind kind, const Compression& compression);

}  // namespace recolumn::orc_format
