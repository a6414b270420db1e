#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <indicators/progress_bar.hpp>
#include <sstream>

#include "base/text.h"

namespace recolumn::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::mutex terminal_mutex;
bool bar_is_shown = false;

std::string Amount(double amount, Progress::Unit unit) {
  const auto whole = static_cast<int64_t>(amount);
  return unit == Progress::Unit::kBytes
             ? ByteSize(whole)
             : Counted(whole, unit == Progress::Unit::kRows ? "row" : "file");
}

std::string BarText(const Progress::Snapshot& now, double seconds) {
  const double done = std::min(now.done, now.total);
  const double rate = done / seconds;
  std::string rest = Amount(rate, now.unit) + "/s";
  if (rate > 0) {
    const auto left = static_cast<int64_t>((now.total - done) / rate);
    rest += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  std::ostringstream text;
  namespace option = indicators::option;
  indicators::ProgressBar bar(
      option::BarWidth(20), option::PrefixText(std::string(now.phase) + " "),
      option::PostfixText(rest), option::ShowPercentage(true), option::Stream(text));
  bar.set_progress(std::min<size_t>(99, 100 * done / now.total));
  return std::string(Trim(text.str()));
}

void Paint(const std::stop_token& stop, const Progress& progress) {
  std::condition_variable_any never;
  const char* phase = nullptr;
  Clock::time_point began = Clock::now();
  std::unique_lock lock(terminal_mutex);
  while (!never.wait_for(lock, stop, std::chrono::milliseconds(100),
                         [&] { return stop.stop_requested(); })) {
    const Progress::Snapshot now = progress.Now();
    std::string text;
    if (now.phase != std::exchange(phase, now.phase)) {
      began = Clock::now() - std::chrono::milliseconds(50);
    } else if (now.phase != nullptr && now.total > 0) {
      text = BarText(now, std::chrono::duration<double>(Clock::now() - began).count());
    }
    if (bar_is_shown || !text.empty()) std::fputs(("\r" + text + "\x1b[K").c_str(), stderr);
    bar_is_shown = !text.empty();
  }
  if (std::exchange(bar_is_shown, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace

bool IsTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

ProgressBar::ProgressBar(const Progress& progress) {
  if (IsTerminal(STDERR_FILENO)) painter_ = std::jthread(Paint, std::cref(progress));
}

std::unique_lock<std::mutex> HoldProgressBar() {
  std::unique_lock lock(terminal_mutex);
  if (std::exchange(bar_is_shown, false)) std::fputs("\r\x1b[K", stderr);
  return lock;
}

}  // namespace recolumn::cli
