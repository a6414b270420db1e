#include "model/outcome.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"

namespace recolumn {
namespace {

struct KnownEngine {
  Engine engine;
  std::string_view name;
  std::string_view family;
};

constexpr std::array<KnownEngine, 8> kEngines = {{
    {Engine::kSpark33, "spark-3.3", "spark"},
    {Engine::kSpark35, "spark-3.5", "spark"},
    {Engine::kSpark41, "spark-4.1", "spark"},
    {Engine::kTrino434, "trino-434", "trino"},
    {Engine::kAthena, "athena", "athena"},
    {Engine::kAthena1, "athena-1", "athena-1"},
    {Engine::kHive31, "hive-3.1", "hive"},
    {Engine::kHive4, "hive-4", "hive"},
}};

Status AddEngines(const std::string& name, std::vector<Engine>& engines) {
  bool known = false;
  std::vector<std::string> choices;
  for (const KnownEngine& candidate : kEngines) {
    choices.emplace_back(candidate.name);
    if (name != candidate.name && name != candidate.family &&
        (name != "hive-3" || candidate.engine != Engine::kHive31))
      continue;
    known = true;
    if (!std::ranges::contains(engines, candidate.engine)) engines.push_back(candidate.engine);
  }
  if (known) return {};
  return Fail(ErrorKind::kUsage, "there is no engine \"" + name + "\"",
              "choose from " + Join(choices, ", "));
}

}  // namespace

std::string_view EngineName(Engine engine) { return kEngines[static_cast<size_t>(engine)].name; }

std::string_view OutcomeName(Outcome outcome) {
  constexpr std::array<std::string_view, 5> kNames = {"ok", "rounded", "null", "wrong", "error"};
  return kNames[static_cast<size_t>(outcome)];
}

Result<std::vector<Engine>> ParseEngines(std::span<const std::string> names) {
  std::vector<Engine> engines;
  for (const std::string& list : names) {
    for (const auto name : std::views::split(list, ',')) {
      RC_TRY(AddEngines(LowerCase(Trim(std::string_view(name))), engines));
    }
  }
  if (!engines.empty()) return engines;
  return std::vector{Engine::kSpark33, Engine::kSpark35, Engine::kSpark41, Engine::kTrino434,
                     Engine::kAthena};
}

}  // namespace recolumn
