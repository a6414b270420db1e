// Reads a new ORC file back before anyone else can see it.
#pragma once

#include "format/orc/assembler.h"

namespace recolumn::orc_format {

/// Decodes each changed field with the library's reader, and compares its values, NULLs and
/// statistics, and what its index leads to. Of each copied range it compares both ends.
Status Verify(FileReader& written, FileReader& source, const Type& schema, const NewTypes& types,
              const Expectation& expectation, WorkerPool& pool);

}  // namespace recolumn::orc_format
