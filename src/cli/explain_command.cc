#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "api/explain.h"
#include "base/text.h"
#include "cli/command.h"

namespace recolumn::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostInFull = 3;
constexpr size_t kTextWidth = 86;

Json ExplanationJson(const Explanation& entry) {
  Json errors = Json::array();
  for (const ErrorText& error : entry.errors) {
    errors.push_back({{"engine", error.engine}, {"text", error.text}});
  }
  return {{"code", entry.code},     {"title", entry.title}, {"cause", entry.cause},
          {"effect", entry.effect}, {"cure", entry.cure},   {"errors", errors}};
}

void PrintWrapped(Console& console, std::string_view label, std::string_view text) {
  while (!text.empty()) {
    const size_t end = text.size() > kTextWidth ? text.rfind(' ', kTextWidth) : text.size();
    console.Detail(std::exchange(label, ""), text.substr(0, end));
    text = Trim(text.substr(std::min(end, text.size())));
  }
}

void PrintInFull(Console& console, const Explanation& entry) {
  PrintWrapped(console, "cause", entry.cause);
  PrintWrapped(console, "effect", entry.effect);
  PrintWrapped(console, "cure", entry.cure);
  for (const ErrorText& error : entry.errors) {
    console.Detail("error", fmt::format("{}: {}", error.engine, error.text));
  }
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& /*context*/, Console& console) {
  const std::string query = Join(arguments.Many("CODE"), " ");
  RC_ASSIGN(const std::vector<const Explanation*> entries, Explain(query));
  if (console.json()) {
    Json matches = Json::array();
    for (const Explanation* entry : entries) matches.push_back(ExplanationJson(*entry));
    console.Json(ParseFindingCode(query) ? matches.front() : Json{{"matches", matches}});
  }
  if (!console.text()) return ExitStatus::kDone;
  const bool in_full = entries.size() <= kMostInFull;
  for (const Explanation* entry : entries) {
    if (in_full && entry != entries.front()) console.Line();
    console.Heading(entry->code, Tone::kStrong, entry->title);
    if (in_full) PrintInFull(console, *entry);
  }
  return ExitStatus::kDone;
}

}  // namespace

Command ExplainCommand() {
  return {
      .name = "explain",
      .summary = "A finding's cause, effect and cure",
      .options = {{"CODE", Option::Kind::kMany, "",
                   "A code, words of an engine's error message, or \"all\""}},
      .examples = {"recolumn explain S103", "recolumn explain Parquet column cannot be converted",
                   "recolumn explain all"},
      .run = Run};
}

}  // namespace recolumn::cli
