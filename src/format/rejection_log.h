// Keeping count of the values that a task rejects in one file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "format/task.h"

namespace recolumn {

/// One thread at a time.
class RejectionLog {
 public:
  RejectionLog(const std::string& file, const RejectionListener& listener)
      : file_(file), listener_(listener) {}

  /// `value` is asked only if the value will be shown.
  Status Add(int64_t row, const std::string& column, std::string_view reason, bool becomes_null,
             const std::function<std::string()>& value);

  bool has_refused() const { return !tally_.refused.empty(); }
  int64_t refusals() const { return refusals_; }
  Rejections& tally() { return tally_; }

 private:
  const std::string& file_;
  const RejectionListener& listener_;
  Rejections tally_;
  int64_t refusals_ = 0;
};

inline constexpr std::string_view kCannotBeNull =
    "it would become NULL, which a map's key or an old-style list's element cannot be";

}  // namespace recolumn
