#include "format/rejection_log.h"

namespace recolumn {

Status RejectionLog::Add(int64_t row, const std::string& column, std::string_view reason,
                         bool becomes_null, const std::function<std::string()>& value) {
  const auto describe = [&] {
    return RejectedValue{file_, row, column, value(), std::string(reason), becomes_null};
  };
  if (becomes_null) {
    ++tally_.nulled[column];
  } else {
    ++refusals_;
    auto& cause = tally_.refused[{column, std::string(reason)}];
    if (cause.count++ < int64_t{Rejections::kExamplesPerCause}) cause.first.push_back(describe());
  }
  return listener_ ? listener_(describe()) : Status();
}

}  // namespace recolumn
