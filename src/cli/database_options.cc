#include "cli/database_options.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "base/text.h"

namespace recolumn::cli {

Option DriverOption() {
  return {"--driver", Option::Kind::kOne, "LIBRARY",
          "The name or the path of another ADBC driver, or the class of another JDBC driver"};
}

Result<int64_t> ParseCount(const Arguments& arguments, const std::string& name, int64_t most) {
  int64_t count = 0;
  if (!arguments.Has(name) ||
      (absl::SimpleAtoi(arguments.One(name), &count) && count > 0 && count <= most))
    return count;
  return Fail(ErrorKind::kUsage,
              fmt::format("{} takes a number from 1 to {}", name, WithCommas(most)));
}

}  // namespace recolumn::cli
