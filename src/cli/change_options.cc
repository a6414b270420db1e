#include "cli/change_options.h"

#include <absl/strings/numbers.h>

#include <cmath>

#include "cli/approval.h"
#include "cli/arguments.h"
#include "plan/compaction.h"

namespace recolumn::cli {

using enum Option::Kind;

std::vector<Option> ConversionOptions() {
  return {
      {"--round", kMany, "[COLUMN=]MODE",
       "Allow rounding: half-even, half-up, down, up, floor or ceiling"},
      {"--null-if", kMany, "[COLUMN=]TEXT", "Make this value NULL, such as N/A"},
      {"--on-invalid", kMany, "[COLUMN=]null", "Make values that cannot be converted NULL"},
      {"--date-format", kMany, "[COLUMN=]PATTERN", "How dates are spelled, such as dd/MM/yyyy"},
      {"--decimal-mark", kMany, "[COLUMN=]MARK", "The mark before a fraction: . or ,"},
      {"--epoch-unit", kMany, "[COLUMN=]UNIT",
       "What numbers count since 1970: days, seconds, millis, micros or nanos"},
      {"--time-zone", kMany, "[COLUMN=]ZONE", "Where instants meet text and dates; by default UTC"},
  };
}

Option TableOption() {
  return {"TABLE", kOne, "",
          "A folder or one file, local or on S3 or HDFS; a .sql file; glue://DATABASE/TABLE; or "
          "hive://HOST:PORT/DATABASE/TABLE"};
}

Option WorkDirOption() {
  return {"--work-dir", kOne, "FOLDER",
          "Where journals and originals are kept; by default in _recolumn beside the table"};
}

std::vector<Option> FenceOptions() {
  return {{.name = "--no-fence",
           .help = "Raise no fence, and replace files one by one where the table cannot be "
                   "switched in one step, even if a query would misread the mixture"},
          {"--fence-wait", kOne, "SECONDS",
           "How long the fence stands before a file is replaced, for queries that have just begun; "
           "by default 2"},
          {"--lock-wait", kOne, "SECONDS",
           "How long to wait for the metastore's lock on a transactional table; by default 60"}};
}

Result<std::chrono::milliseconds> ParseWait(const Arguments& arguments, const std::string& name,
                                            std::chrono::milliseconds usual) {
  if (!arguments.Has(name)) return usual;
  constexpr double kLongest = 86400;
  double seconds = 0;
  if (!absl::SimpleAtod(arguments.One(name), &seconds) || std::isnan(seconds) || seconds < 0 ||
      seconds > kLongest) {
    return Fail(ErrorKind::kUsage, name + " takes a number of seconds",
                "give one such as 0.5 or 30");
  }
  return std::chrono::milliseconds(std::llround(seconds * 1000));
}

TableCall ParseTableCall(const Arguments& arguments) {
  return {arguments.One("TABLE"), arguments.One("--work-dir")};
}

Option EngineOption() {
  return {"--engine", kMany, "ENGINE",
          "Who reads this table: spark-3.3, spark-3.5, spark-4.1, trino-434, athena, athena-1, "
          "hive-3.1 or hive-4"};
}

std::vector<Option> PublishingOptions() {
  return Joined({{WorkDirOption(),
                  {.name = "--stage-only",
                   .help = "Stop before any reader can see a change; `resume` publishes"},
                  {.name = "--allow-reprocessing",
                   .help = "Go ahead although new objects send event notifications"}},
                 FenceOptions()});
}

std::vector<Option> ChangeOptionList() {
  return Joined(
      {ApprovalOptions(),
       ConversionOptions(),
       {{"--rejects", kOne, "FILE", "List every refused or nulled value in this CSV file"},
        EngineOption()},
       PublishingOptions()});
}

Option TargetSizeOption() {
  return {"--target-size", kOne, "SIZE", "How large a file should be; by default 256MB"};
}

Result<int64_t> ParseTargetSize(const Arguments& arguments) {
  constexpr int64_t kLeast = 1 << 10;
  if (!arguments.Has("--target-size")) return kDefaultTargetSize;
  const std::optional<int64_t> size = ParseSize(arguments.One("--target-size"));
  if (size >= kLeast && size <= int64_t{1} << 40) return *size;
  return Fail(ErrorKind::kUsage, "--target-size takes a size from 1KB to 1TB",
              "give a unit, as in 256MB");
}

Result<ChangeOptions> ParseChangeOptions(const Arguments& arguments) {
  ChangeOptions options{.call = ParseTableCall(arguments),
                        .engines = arguments.Many("--engine"),
                        .rejects = arguments.One("--rejects"),
                        .no_fence = arguments.Has("--no-fence"),
                        .allow_reprocessing = arguments.Has("--allow-reprocessing"),
                        .stage_only = arguments.Has("--stage-only")};
  RC_ASSIGN(options.fence_wait, ParseWait(arguments, "--fence-wait", options.fence_wait));
  RC_ASSIGN(options.lock_wait, ParseWait(arguments, "--lock-wait", options.lock_wait));
  for (const Option& option : ConversionOptions()) {
    for (std::string& value : arguments.Many(option.name)) {
      options.settings.push_back({option.name.substr(2), std::move(value)});
    }
  }
  return options;
}

std::vector<Option> Joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace recolumn::cli
