#include "cli/text_hints.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

#include "base/text.h"

namespace recolumn::cli {

std::vector<Option> TextHintOptions() {
  return {{"--separator", Option::Kind::kOne, "CHARACTER",
           "Between the fields of text with no definition, such as ';', tab or '\\001'"},
          {"--header-lines", Option::Kind::kOne, "COUNT",
           "How many lines stand above the rows of such text; the last names the columns"}};
}

Result<TextHints> ParseTextHints(const Arguments& arguments) {
  TextHints hints;
  if (arguments.Has("--separator")) {
    const std::string typed = arguments.One("--separator");
    std::string text = "\t";
    const bool is_spelled = EqualsIgnoringCase(typed, "tab") || absl::CUnescape(typed, &text);
    if (!is_spelled || text.size() != 1 || std::string_view("\r\n\"").contains(text)) {
      return Fail(ErrorKind::kUsage,
                  "--separator takes one ASCII character that is no quote or line break",
                  "give one such as ';', tab or '\\001'");
    }
    hints.separator = text.front();
  }
  constexpr int kMostLines = 100;
  if (arguments.Has("--header-lines")) {
    int& lines = hints.header_lines.emplace();
    if (!absl::SimpleAtoi(arguments.One("--header-lines"), &lines) || lines < 0 ||
        lines > kMostLines)
      return Fail(ErrorKind::kUsage, "--header-lines takes a number from 0 to 100");
  }
  return hints;
}

}  // namespace recolumn::cli
