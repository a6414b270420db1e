#include "cluster/balance.h"

#include <algorithm>
#include <queue>

namespace recolumn::cluster {
namespace {

constexpr int64_t kBundlesPerSlot = 8;
// Their descriptions and results are in the driver's memory at once.
constexpr size_t kMostPerWave = 100'000;

Wave Pack(std::span<const int64_t> weights, std::vector<size_t> items, size_t bundles) {
  // The heaviest first, each to the bundle that is lightest by then.
  std::ranges::stable_sort(items, std::greater(), [&](size_t item) { return weights[item]; });
  using Load = std::pair<int64_t, size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  Wave wave(std::min(bundles, items.size()));
  for (size_t i = 0; i < wave.size(); ++i) loads.emplace(0, i);
  for (const size_t item : items) {
    const auto [load, lightest] = loads.top();
    loads.pop();
    wave[lightest].push_back(item);
    loads.emplace(load + std::max<int64_t>(weights[item], 1), lightest);
  }
  for (Bundle& bundle : wave) std::ranges::sort(bundle);
  return wave;
}

}  // namespace

std::vector<Wave> Balance(std::span<const int64_t> weights, int slots, int64_t usual_weight) {
  const int64_t round = usual_weight * slots;
  std::vector<Wave> waves;
  for (size_t next = 0; next < weights.size();) {
    std::vector<size_t> items;
    int64_t total = 0;
    while (next < weights.size() && items.size() < kMostPerWave &&
           (total < round * kBundlesPerSlot || std::ssize(items) < slots * kBundlesPerSlot)) {
      total += weights[next];
      items.push_back(next++);
    }
    waves.push_back(
        Pack(weights, std::move(items), std::max<int64_t>(1, (total + round - 1) / round) * slots));
  }
  return waves;
}

}  // namespace recolumn::cluster
