// The engines, and what reading a column can come to.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace recolumn {

enum class Engine { kSpark33, kSpark35, kSpark41, kTrino434, kAthena, kAthena1, kHive31, kHive4 };

constexpr bool IsSpark(Engine engine) { return engine <= Engine::kSpark41; }
constexpr bool IsAthena(Engine engine) {
  return engine == Engine::kAthena || engine == Engine::kAthena1;
}
constexpr bool IsHive(Engine engine) { return engine >= Engine::kHive31; }

/// The later wins.
enum class Outcome { kOk, kRounded, kNull, kWrong, kError };

std::string_view EngineName(Engine engine);
std::string_view OutcomeName(Outcome outcome);

/// Each name may list several with commas, "spark" means all three and "hive" both. No names mean
/// the default engines: all but athena-1 and Hive.
Result<std::vector<Engine>> ParseEngines(std::span<const std::string> names);

}  // namespace recolumn
