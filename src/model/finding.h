// What `check` and `crawl` report: one cause, with the files that share it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/finding_codes.h"
#include "model/outcome.h"

namespace recolumn {

/// The later is worse. Only kError fails a command.
enum class Severity { kNote, kWarning, kError };

struct Cure {
  std::string command;  // Ready for a POSIX shell.
  std::string cost;     // What it does, and to how much.
};

/// What one engine makes of the worst of a finding's files.
struct Effect {
  Outcome outcome = Outcome::kOk;
  std::string reason;   // May be empty.
  bool certain = true;  // If not, `outcome` is the worst that the footers leave possible.

  bool operator==(const Effect&) const = default;
};

/// A line of a text file, from 1.
struct LinePlace {
  std::string file;
  int64_t line = 0;
  std::string text;

  auto operator<=>(const LinePlace&) const = default;
};

struct Finding {
  FindingCode code = FindingCode::kTypeMismatch;
  Severity severity = Severity::kError;
  std::string column;  // As PathText spells it. Empty if the finding is not about a column.
  std::string message;
  std::vector<std::pair<std::string, std::string>> details;  // A short label, and its text.
  /// Absolute and sorted. Many findings list most of a table, so they share the text.
  std::vector<std::string_view> files;
  std::shared_ptr<const void> files_owner;
  std::vector<LinePlace> lines;      // The first few.
  std::map<Engine, Effect> effects;  // Only the engines that do not read the files correctly.
  std::optional<int64_t> first_modified_ns;
  std::optional<int64_t> last_modified_ns;
  std::vector<std::string> writers;
  std::vector<Cure> cures;  // Alternatives.
  std::string advice;       // The way on where no command does it all.
  bool known = false;       // A baseline has it already.

  bool IsCertain() const;
};

std::string_view SeverityName(Severity severity);

/// Known findings do not count.
bool HasErrors(std::span<const Finding> findings);

}  // namespace recolumn
