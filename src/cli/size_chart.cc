#include "cli/size_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/text.h"
#include "cli/grid.h"

namespace recolumn::cli {
namespace {

constexpr size_t kMostBars = 60;
constexpr int64_t kWidth = 40;

std::string BarOf(int64_t bytes, int64_t most) {
  constexpr std::array<std::string_view, 8> kEighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths =
      std::max<int64_t>(1, std::llround(8.0 * kWidth * static_cast<double>(bytes) /
                                        static_cast<double>(std::max<int64_t>(most, 1))));
  std::string bar;
  for (int64_t i = 0; i < eighths / 8; ++i) bar += "█";
  return bar.append(kEighths[eighths % 8]);
}

Json SizesJson(const TableSizes& sizes) {
  Json partitions = Json::array();
  for (const auto& [name, files, bytes, rows] : sizes.partitions) {
    partitions.push_back({{"folder", name},
                          {"files", files},
                          {"bytes", bytes},
                          {"rows", rows ? Json(*rows) : Json()}});
  }
  return {{"location", sizes.location}, {"partitions", std::move(partitions)}};
}
}  // namespace

void PrintSizes(const TableSizes& sizes, Console& console) {
  if (console.json()) console.Json(SizesJson(sizes));
  if (!console.text()) return;
  std::vector<PartitionSize> shown = sizes.partitions;
  PartitionSize all;
  int64_t most = 0;
  for (const PartitionSize& partition : shown) {
    all.files += partition.files;
    all.bytes += partition.bytes;
    most = std::max(most, partition.bytes);
  }
  console.Line(sizes.location, Tone::kStrong);
  console.Detail("size",
                 fmt::format("{} in {} and {}", ByteSize(all.bytes), Counted(all.files, "file"),
                             Counted(std::ssize(shown), "partition")));
  if (shown.empty()) return;
  if (shown.size() > kMostBars) {
    std::ranges::stable_sort(shown, std::greater(), &PartitionSize::bytes);
    console.Detail("shown", fmt::format("the {} largest; the median has {}, and --json lists all",
                                        kMostBars, ByteSize(shown[shown.size() / 2].bytes)));
    shown.resize(kMostBars);
  }
  std::vector<std::vector<std::string>> rows = {{"partition", "files", "rows", "size", ""}};
  for (const auto& [name, files, bytes, count] : shown) {
    rows.push_back({Shortened(name, 48), WithCommas(files),
                    count.transform(WithCommas).value_or("?"), ByteSize(bytes),
                    BarOf(bytes, most)});
  }
  console.Line();
  PrintGrid(rows, console);
}

}  // namespace recolumn::cli
