// Finding keys of one map that a cast makes equal, of which readers would keep only one.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "cast/cast.h"

namespace recolumn {

inline constexpr std::string_view kKeyCollides = "it would equal another key of the same map";

inline bool MayMergeKeys(const Cast& cast) { return !cast.KeepsValues() && !cast.KeepsOrder(); }

class MapKeys {
 public:
  void StartMap() { old_by_new_.clear(); }

  /// Notes the key. Keys that were equal before do not count.
  bool Collides(std::string_view before, std::string after) {
    return old_by_new_.try_emplace(std::move(after), before).first->second != before;
  }

 private:
  std::unordered_map<std::string, std::string> old_by_new_;
};

}  // namespace recolumn
