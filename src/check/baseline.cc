#include "check/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

namespace recolumn {
namespace {

std::string Below(std::string_view path, const std::string& location) {
  // A report holds only valid UTF-8, so names are compared as a report would spell them.
  return Json(RelativeTo(path, location)).dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool IsAtLeast(const std::string& name, Outcome least) {
  for (auto i = std::to_underlying(least); i <= std::to_underlying(Outcome::kError); ++i) {
    if (OutcomeName(static_cast<Outcome>(i)) == name) return true;
  }
  return false;
}

}  // namespace

Result<Baseline> Baseline::Parse(std::string_view json) {
  Baseline baseline;
  const Status read = ReadJson(json, [&](const Json& report) {
    const std::string location = report.value("location", "");
    for (const auto& finding : report.at("findings").get_ref<const Json::array_t&>()) {
      Entry entry{finding.at("message"), finding.at("severity") == "error", finding.at("outcomes")};
      for (const auto& file : finding.at("files"))
        entry.files.insert(Below(file.get_ref<const std::string&>(), location));
      const auto& column = finding.at("column");
      baseline.by_code_and_column_[{finding.at("code"), column.is_null() ? "" : column}].push_back(
          std::move(entry));
    }
    return Status();
  });
  if (read) return baseline;
  return Fail(ErrorKind::kBadInput, "this is no report of check: " + read.error().what,
              "make one with: recolumn check TABLE --json > report.json");
}

bool Baseline::Entry::IsAsBadAs(const Finding& finding) const {
  if (finding.severity == Severity::kError && !is_error) return false;
  return std::ranges::all_of(finding.effects, [&](const auto& effect) {
    const auto known = outcomes.find(std::string(EngineName(effect.first)));
    return known != outcomes.end() && IsAtLeast(known->second, effect.second.outcome);
  });
}

void Baseline::Mark(Finding& finding, const std::string& location) const {
  const auto same =
      by_code_and_column_.find({std::string(ExplanationOf(finding.code).code), finding.column});
  if (same == by_code_and_column_.end()) return;
  std::vector<const Entry*> entries;
  for (const Entry& entry : same->second) {
    if (entry.IsAsBadAs(finding)) entries.push_back(&entry);
  }
  if (finding.files.empty()) {
    finding.known = std::ranges::contains(entries, finding.message, &Entry::message);
    return;
  }
  std::vector<std::string_view> fresh;
  for (const std::string_view file : finding.files) {
    const std::string name = Below(file, location);
    const auto lists = [&](const Entry* entry) { return entry->files.contains(name); };
    if (std::ranges::none_of(entries, lists)) fresh.push_back(file);
  }
  finding.known = fresh.empty();
  if (finding.known || fresh.size() == finding.files.size()) return;
  finding.details.emplace_back(
      "new", fmt::format("{} since the baseline, first {}", Counted(std::ssize(fresh), "file"),
                         RelativeTo(fresh.front(), location)));
}

}  // namespace recolumn
