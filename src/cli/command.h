// A subcommand, described as data so that only one file needs the argument parser.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "cli/console.h"
#include "table/context.h"

namespace recolumn::cli {

enum class ExitStatus { kDone = 0, kFindings = 1, kFailed = 2, kUnfinished = 3 };

struct Option {
  enum class Kind { kFlag, kOne, kMany };

  std::string name;  // "--engine", or "TABLE" for a positional argument, which is required.
  Kind kind = Kind::kFlag;
  std::string value_name;
  std::string help;
};

/// What was given, by Option::name.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> values)
      : values_(std::move(values)) {}

  bool Has(const std::string& name) const { return values_.contains(name); }
  /// Empty if the option was not given.
  std::string One(const std::string& name) const { return Has(name) ? Many(name).back() : ""; }
  std::vector<std::string> Many(const std::string& name) const {
    return Has(name) ? values_.at(name) : std::vector<std::string>();
  }

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

/// Every command also takes --json. A returned error is printed for it.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  Result<ExitStatus> (*run)(const Arguments& arguments, const Context& context, Console& console);
  std::string database_option;  // The one that names a database, if it has one.
};

}  // namespace recolumn::cli
