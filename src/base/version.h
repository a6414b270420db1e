#pragma once

#include <string>

namespace recolumn {

/// Such as "0.2.0".
std::string Version();

}  // namespace recolumn
