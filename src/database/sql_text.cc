#include "database/sql_text.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <regex>

namespace recolumn::database {

std::string Enclosed(std::string_view text, char quote) {
  return quote + absl::StrReplaceAll(text, {{std::string(1, quote), std::string(2, quote)}}) +
         quote;
}

std::string Literal(std::string_view text) { return Enclosed(text, '\''); }

Result<TableName> TableName::Parse(std::string_view text) {
  static const std::regex kName(
      R"x((?:("(?:[^"]|"")+"|[^."][^.]*)\.)?("(?:[^"]|"")+"|[^."][^.]*))x");
  // std::regex takes stack for each character.
  constexpr size_t kLongest = 4096;
  if (text.size() > kLongest) {
    return Fail(ErrorKind::kUsage, "this is too long for a table's name",
                "give a query with --query");
  }
  std::match_results<std::string_view::const_iterator> match;
  if (!std::regex_match(text.begin(), text.end(), match, kName)) {
    return Fail(ErrorKind::kUsage, fmt::format("\"{}\" is no table's name", text),
                "write TABLE or SCHEMA.TABLE, with double quotes around a part that holds a dot");
  }
  const auto bare = [](const std::string& part) {
    return part.starts_with('"')
               ? absl::StrReplaceAll(part.substr(1, part.size() - 2), {{"\"\"", "\""}})
               : part;
  };
  return TableName{bare(match[1]), bare(match[2])};
}

std::string TableName::Quoted(char quote) const {
  return schema.empty() ? Enclosed(name, quote)
                        : Enclosed(schema, quote) + '.' + Enclosed(name, quote);
}

}  // namespace recolumn::database
