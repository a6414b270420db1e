#include "cli/program.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/perform.h"
#include "cli/progress_bar.h"
#include "cli/terminal.h"
#include "database/connection.h"
#include "run/executor.h"
#include "storage/platform.h"

namespace recolumn::cli {
namespace {

Progress progress;

void HandleSignals() {
  // The first signal stops at the next safe point. A second one kills, which the journal survives.
  struct sigaction stop{};
  stop.sa_handler = [](int) { progress.Cancel(); };
  stop.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &stop, nullptr);
  sigaction(SIGTERM, &stop, nullptr);
}

// `recolumn executor CORES` is what Spark's tasks run, with a socket for its standard input.
ExitStatus ServeSpark(const char* cores, Console& console) {
  static const cluster::Channel kChannel(STDIN_FILENO);
  // A task that Spark has given up must not go on writing.
  std::thread([] {
    kChannel.AwaitEnd();
    std::_Exit(static_cast<int>(ExitStatus::kFailed));
  }).detach();
  const Status served = ServeJob(kChannel, std::max<int>(1, database::NumberIn(cores)));
  return served ? ExitStatus::kDone : Report(served.error(), console);
}

ExitStatus Run(std::span<const char* const> words, Console& console) {
  // Passing a limit on file size is then a failed write like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  platform::KeepFreedMemory();
  if (words.size() == 3 && std::string_view(words[1]) == "executor")
    return ServeSpark(words[2], console);
  const std::vector<Command> commands = AllCommands();
  const Result<Call> call = ParseCall(commands, words);
  if (!call) return Report(call.error(), console);
  if (call->command == nullptr) {
    console.Block(call->text);
    if (console.json()) console.Json({{"text", call->text}});
    return ExitStatus::kDone;
  }
  HandleSignals();
  const ProgressBar bar(progress);
  return Perform(*call->command, call->arguments, progress, console);
}

}  // namespace

int RunProgram(std::span<const char* const> words) {
  Terminal terminal(std::ranges::contains(words, std::string_view("--json")));
  return static_cast<int>(Run(words, terminal));
}

}  // namespace recolumn::cli
