// A look at the footer's types before the library builds them, which it does by unbounded
// recursion.
#pragma once

#include "format/orc/message.h"

namespace recolumn::orc_format {

/// The root is at depth 0.
Status CheckDepth(int depth);

/// Fails if the types nest too deeply or form no tree.
Status CheckTypeTree(const Message& file_footer);

}  // namespace recolumn::orc_format
