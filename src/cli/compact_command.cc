// `compact`.
#include "api/compact.h"
#include "cli/approval.h"
#include "cli/change_options.h"
#include "cli/run_output.h"

namespace recolumn::cli {
namespace {

Result<PlannedChange> CompactOf(const Arguments& arguments, const Context& context) {
  RC_ASSIGN(ChangeOptions options, ParseChangeOptions(arguments));
  RC_ASSIGN(const int64_t target_size, ParseTargetSize(arguments));
  // An unset shell variable must not widen the run to the whole table.
  if (arguments.Has("--where") && arguments.One("--where").empty())
    return Fail(ErrorKind::kUsage, "--where is empty");
  return PlanCompact(context, {std::move(options), target_size, arguments.One("--where")});
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  return CarryOut(CompactOf(arguments, context), arguments, context, console);
}
}  // namespace

Command CompactCommand() {
  return {
      .name = "compact",
      .summary = "Merge small files and split huge ones",
      .options = Joined({{TableOption(),
                          TargetSizeOption(),
                          {"--where", Option::Kind::kOne, "PREDICATE",
                           "Only the partitions that this SQL picks"}},
                         ApprovalOptions(),
                         PublishingOptions()}),
      .examples =
          {"recolumn compact orders.sql --dry-run",
           R"x(recolumn compact glue://sales/orders --where "day < '2024-03-01'" --target-size 512MB)x"},
      .run = Run};
}

}  // namespace recolumn::cli
