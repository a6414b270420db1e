// What a SerDe makes of one value's text under a declared type.
#pragma once

#include <string_view>

#include "model/outcome.h"
#include "schema/serde.h"
#include "schema/type.h"

namespace recolumn::engine {

/// `is_bare` says that the text is a JSON value with no quotes.
Outcome ReadSpelling(Engine engine, const TextDialect& dialect, const Type& declared,
                     std::string_view text, bool is_bare);

std::string_view SpellingReason(Outcome outcome);

}  // namespace recolumn::engine
