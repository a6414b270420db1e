// Each feeds any bytes to one of our parsers, and to what uses its result.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace recolumn::fuzz {

/// Aborts where a promise is broken.
using Target = void (*)(std::string_view bytes);

const std::map<std::string, Target>& Targets();

}  // namespace recolumn::fuzz
