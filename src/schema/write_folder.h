// The folders in which Hive's transactions keep their files.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace recolumn {

/// base_0000005, delta_0000006_0000006_0000 or delete_delta_0000007_0000009_v0000042.
struct WriteFolder {
  int64_t first_write = 0;  // A base has only its last.
  int64_t last_write = 0;
  std::optional<int64_t> transaction;  // Of the compaction that made it.

  /// Empty for any other name.
  static std::optional<WriteFolder> Named(std::string_view name);
};

}  // namespace recolumn
