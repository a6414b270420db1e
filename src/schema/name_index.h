// FindChild for many names, which would otherwise take the square of the columns.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/text.h"

namespace recolumn {

class NameIndex {
 public:
  /// Of anything whose items have a `name`. It has to outlive the index.
  template <typename Items>
  explicit NameIndex(const Items& items) {
    for (size_t i = 0; i < items.size(); ++i) {
      exact_.try_emplace(items[i].name, i);
      folded_.try_emplace(LowerCase(items[i].name), i);
    }
  }

  [[nodiscard]] std::optional<size_t> Find(std::string_view name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    const auto found = folded_.find(LowerCase(name));
    return found != folded_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::unordered_map<std::string_view, size_t> exact_;
  std::unordered_map<std::string, size_t> folded_;
};

}  // namespace recolumn
