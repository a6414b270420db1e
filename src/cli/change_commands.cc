// `alter`, `convert` and `repair`.
#include "api/alter.h"
#include "api/convert.h"
#include "api/repair.h"
#include "cli/change_options.h"
#include "cli/run_output.h"
#include "cli/selection.h"
#include "cli/text_hints.h"

namespace recolumn::cli {
namespace {

std::vector<Option> CopyOptions() {
  return {{"--out", Option::Kind::kOne, "URI",
           "Write a changed copy there, and leave the table's files alone"},
          {"--as", Option::Kind::kOne, "TABLE", "Register that copy as a new table"},
          {.name = "--switch", .help = "Point the same table at that copy"}};
}

Result<CopyRequest> ParseCopyRequest(const Arguments& arguments) {
  // An unset shell variable must not turn a copy into a change in place.
  for (const std::string name : {"--out", "--as"}) {
    if (arguments.Has(name) && arguments.One(name).empty())
      return Fail(ErrorKind::kUsage, name + " is empty");
  }
  return CopyRequest{arguments.One("--out"), arguments.One("--as"), arguments.Has("--switch")};
}

Result<PlannedChange> AlterOf(const Arguments& arguments, const Context& context) {
  RC_ASSIGN(ChangeOptions options, ParseChangeOptions(arguments));
  RC_ASSIGN(CopyRequest copy, ParseCopyRequest(arguments));
  RC_ASSIGN(const TextHints hints, ParseTextHints(arguments));
  return PlanAlter(context, {std::move(options), arguments.Many("CHANGE"),
                             arguments.Has("--catalog-only"), std::move(copy), hints});
}

Result<PlannedChange> ConvertOf(const Arguments& arguments, const Context& context) {
  RC_ASSIGN(ChangeOptions options, ParseChangeOptions(arguments));
  RC_ASSIGN(CopyRequest copy, ParseCopyRequest(arguments));
  RC_ASSIGN(const TextHints hints, ParseTextHints(arguments));
  return PlanConvert(context, {std::move(options), arguments.One("--to"),
                               arguments.Has("--drop-undeclared"), hints, std::move(copy)});
}

Result<PlannedChange> RepairOf(const Arguments& arguments, const Context& context) {
  RC_ASSIGN(ChangeOptions options, ParseChangeOptions(arguments));
  RC_ASSIGN(Selection selection, ParseSelection(arguments));
  return PlanRepair(context,
                    {std::move(options), std::move(selection), arguments.Has("--quarantine")});
}

Result<ExitStatus> RunAlter(const Arguments& arguments, const Context& context, Console& console) {
  return CarryOut(AlterOf(arguments, context), arguments, context, console);
}

Result<ExitStatus> RunConvert(const Arguments& arguments, const Context& context,
                              Console& console) {
  return CarryOut(ConvertOf(arguments, context), arguments, context, console);
}

Result<ExitStatus> RunRepair(const Arguments& arguments, const Context& context, Console& console) {
  return CarryOut(RepairOf(arguments, context), arguments, context, console);
}

}  // namespace

Command AlterCommand() {
  const std::vector<Option> own = {
      TableOption(),
      {"CHANGE", Option::Kind::kMany, "",
       "CHANGE COLUMN, ALTER COLUMN ... TYPE, RENAME COLUMN, ADD COLUMNS, DROP COLUMNS or REPLACE "
       "COLUMNS, as in Hive and Spark. Several apply in order"},
      {.name = "--catalog-only",
       .help = "Leave the files alone, if every engine reads them correctly"}};
  return {
      .name = "alter",
      .summary = "Change columns in the files and the catalog",
      .options = Joined({own, CopyOptions(), TextHintOptions(), ChangeOptionList()}),
      .examples =
          {R"x(recolumn alter ./supplier "ALTER COLUMN col0 TYPE decimal(10,0)" --dry-run)x",
           R"x(recolumn alter orders.sql "CHANGE COLUMN c1 c1_new bigint AFTER c2" "DROP COLUMN note")x",
           R"x(recolumn alter ./events "ALTER COLUMN items.element.price TYPE decimal(12,2)" --round half-even)x"},
      .run = RunAlter};
}

Command ConvertCommand() {
  const std::vector<Option> own = {
      TableOption(),
      {"--to", Option::Kind::kOne, "FORMAT", "parquet or orc"},
      {.name = "--drop-undeclared",
       .help = "Leave behind the fields that the table has no column for"}};
  return {.name = "convert",
          .summary = "Give a table of text, ORC or Parquet another format",
          .options = Joined({own, CopyOptions(), TextHintOptions(), ChangeOptionList()}),
          .examples = {"recolumn convert orders.sql --to parquet",
                       "recolumn convert ./exports --to parquet --out ./orders --as orders.sql"},
          .run = RunConvert};
}

Command RepairCommand() {
  const std::vector<Option> own = {
      TableOption(),
      {.name = "--quarantine",
       .help = "Move files that cannot be read or converted into the work folder"}};
  return {.name = "repair",
          .summary = "Bring the drifted files, only those, to the declared columns",
          .options = Joined({own, SelectionOptions(), ChangeOptionList()}),
          .examples = {"recolumn repair orders.sql --dry-run",
                       "recolumn repair orders.sql --since 24h --column price",
                       "recolumn repair ./orders --quarantine"},
          .run = RunRepair};
}

}  // namespace recolumn::cli
