// Dividing work into Spark's tasks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace recolumn::cluster {

using Bundle = std::vector<size_t>;  // Positions among the weights, in ascending order.
using Wave = std::vector<Bundle>;    // What one Spark job runs.

/// The bundles of a wave weigh about the same, and about `usual_weight` at most. There are enough
/// of them to fill the slots. Results come back after each wave, so a crash costs no more than one.
std::vector<Wave> Balance(std::span<const int64_t> weights, int slots, int64_t usual_weight);

}  // namespace recolumn::cluster
