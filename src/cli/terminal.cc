#include "cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "base/text.h"
#include "cli/progress_bar.h"
#include "storage/environment.h"

namespace recolumn::cli {

bool Terminal::CanAsk() const { return isatty(STDIN_FILENO) != 0; }

bool Terminal::Confirm(std::string_view question) {
  const auto held = HoldProgressBar();
  std::fflush(stdout);
  std::fputs((Printable(question) + " [y/N] ").c_str(), stderr);
  std::array<char, 64> typed{};
  if (std::fgets(typed.data(), typed.size(), stdin) == nullptr) {
    std::fputc('\n', stderr);
    return false;
  }
  const std::string answer = LowerCase(Trim(typed.data()));
  return answer == "y" || answer == "yes";
}

void Terminal::Write(const std::string& line) {
  const auto held = HoldProgressBar();
  // Keeps the order of lines when both streams go to one place.
  if (to_error_) std::fflush(stdout);
  std::fputs((line + '\n').c_str(), to_error_ ? stderr : stdout);
}

void Terminal::WriteJson(std::string json) {
  const auto held = HoldProgressBar();
  std::puts(json.c_str());
}

std::string Terminal::Painted(std::string text, Tone tone) const {
  constexpr std::array kCodes = {"", "1", "1;32", "1;33", "1;31"};
  if (tone == Tone::kPlain || !IsTerminal(to_error_ ? STDERR_FILENO : STDOUT_FILENO) ||
      !EnvironmentVariable("NO_COLOR").empty())
    return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(tone)], text);
}

}  // namespace recolumn::cli
