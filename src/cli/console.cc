#include "cli/console.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/text.h"

namespace recolumn::cli {

void Console::Line(std::string_view text, Tone tone) { Write(Painted(Printable(text), tone)); }

void Console::Heading(std::string_view label, Tone tone, std::string_view text) {
  Write(Painted(Printable(label), tone) + ": " + Printable(text));
}

void Console::Detail(std::string_view label, std::string_view text) {
  Write(fmt::format("  {:<8} {}", Printable(label), Printable(text)));
}

void Console::Block(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const auto line : std::views::split(text, '\n')) Line(std::string_view(line));
}

void Console::Json(const nlohmann::ordered_json& object) {
  // Escaping all but ASCII keeps the other control characters away from the terminal too.
  WriteJson(object.dump(2, ' ', true, nlohmann::json::error_handler_t::replace));
}

}  // namespace recolumn::cli
