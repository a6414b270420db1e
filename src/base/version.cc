#include "base/version.h"

namespace recolumn {

std::string Version() { return RECOLUMN_VERSION; }

}  // namespace recolumn
