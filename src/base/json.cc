#include "base/json.h"

#include <nlohmann/json.hpp>

namespace recolumn {
namespace {

// Copying and printing recurse. A schema takes about four levels for each of its own.
constexpr size_t kMostDepth = 1000;

bool NestsTooDeeply(std::string_view text) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMostDepth; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && (text[i] == '[' || text[i] == '{')) {
      ++depth;
    } else if (!in_string && (text[i] == ']' || text[i] == '}') && depth > 0) {
      --depth;
    }
  }
  return depth > kMostDepth;
}

}  // namespace

Status ReadJson(std::string_view text, const std::function<Status(Json&)>& read) {
  if (NestsTooDeeply(text)) return Fail(ErrorKind::kBadInput, "the JSON is nested too deeply");
  try {
    Json document = Json::parse(text);
    return read(document);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.kind] what happened"
    return Fail(ErrorKind::kBadInput, std::string(message.substr(message.find(' ') + 1)));
  }
}

std::optional<std::string> EditJson(std::string_view text, const std::function<bool(Json&)>& edit) {
  std::optional<std::string> edited;
  std::ignore = ReadJson(text, [&](Json& document) {
    if (edit(document)) edited = document.dump();
    return Status();
  });
  return edited;
}

}  // namespace recolumn
