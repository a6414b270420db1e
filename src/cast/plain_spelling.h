// The spellings of values that every SerDe of every engine reads alike.
#pragma once

#include <optional>
#include <string_view>

#include "schema/type.h"

namespace recolumn::casting {

/// Whether `text` is such a spelling of a value that the leaf type holds.
bool IsPlainSpelling(const Type& type, std::string_view text);

/// [-]digits[.digits][e[+-]digits], taken apart.
struct PlainNumber {
  std::string_view whole;
  std::string_view fraction;
  bool has_exponent = false;

  static std::optional<PlainNumber> Of(std::string_view text);
};

}  // namespace recolumn::casting
