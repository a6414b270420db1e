// The options that say what would otherwise be guessed of text files.
#pragma once

#include <vector>

#include "cli/command.h"
#include "model/text_shape.h"

namespace recolumn::cli {

std::vector<Option> TextHintOptions();
Result<TextHints> ParseTextHints(const Arguments& arguments);

}  // namespace recolumn::cli
