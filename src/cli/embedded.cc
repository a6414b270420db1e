#include "cli/embedded.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "cli/commands.h"

namespace recolumn::cli {
namespace {

class Recorder final : public Console {
 public:
  explicit Recorder(Approver approve = {}) : approve_(std::move(approve)) {}

  [[nodiscard]] bool json() const override { return true; }
  [[nodiscard]] bool text() const override { return true; }
  [[nodiscard]] bool CanAsk() const override { return true; }
  bool Confirm(std::string_view /*question*/) override { return approve_(transcript_.text); }

  Transcript End(ExitStatus status) {
    transcript_.status = static_cast<int>(status);
    return std::move(transcript_);
  }

 private:
  void Write(const std::string& line) override { transcript_.text += line + '\n'; }
  void WriteJson(std::string json) override { transcript_.json = std::move(json); }

  Approver approve_;
  Transcript transcript_;
};

Status CheckValues(const Command& command,
                   const std::map<std::string, std::vector<std::string>>& values) {
  for (const auto& [name, given] : values) {
    const auto option = std::ranges::find(command.options, name, &Option::name);
    if (option == command.options.end()) {
      const auto names =
          std::ranges::to<std::vector>(command.options | std::views::transform(&Option::name));
      return Fail(ErrorKind::kUsage, fmt::format("{} has no option {}", command.name, name),
                  fmt::format("did you mean {}?", Nearest(name, names)));
    }
    // The text "no" must not pass for approval.
    if (option->kind == Option::Kind::kFlag && !given.empty())
      return Fail(ErrorKind::kUsage, name + " is either true or false");
    if (option->kind != Option::Kind::kFlag && given.empty())
      return Fail(ErrorKind::kUsage, name + " needs a value");
    if (option->kind == Option::Kind::kOne && given.size() > 1)
      return Fail(ErrorKind::kUsage, name + " takes one value");
    if (std::ranges::any_of(given, [](const std::string& value) { return value.contains('\0'); }))
      return Fail(ErrorKind::kUsage, name + " holds a null character");
  }
  for (const Option& option : command.options) {
    if (!option.name.starts_with('-') && !values.contains(option.name))
      return Fail(ErrorKind::kUsage, option.name + " is required");
  }
  return {};
}

}  // namespace

Transcript CallCommand(const std::string& name,
                       std::map<std::string, std::vector<std::string>> values, Progress& progress,
                       const Host& host, const Approver& approve) {
  Recorder recorder(approve);
  const std::vector<Command> commands = AllCommands();
  const auto command = std::ranges::find(commands, name, &Command::name);
  const Status checked = command != commands.end()
                             ? CheckValues(*command, values)
                             : Fail(ErrorKind::kUsage, "there is no command " + name);
  return recorder.End(
      checked ? Perform(*command, Arguments(std::move(values)), progress, recorder, host)
              : Report(checked.error(), recorder));
}

Transcript CallGlueTable(ArrowSchema* schema, const ArrowTableRequest& request) {
  Result<std::string> input = GlueTableOfArrow(schema, request);
  if (input) return {.json = *std::move(input)};
  Recorder recorder;
  return recorder.End(Report(input.error(), recorder));
}

}  // namespace recolumn::cli
