#include "cli/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/path.h"
#include "base/text.h"

namespace recolumn::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kWritersShown = 3;
constexpr size_t kLinesShown = 3;

Tone ToneOf(Severity severity) {
  if (severity == Severity::kError) return Tone::kError;
  return severity == Severity::kWarning ? Tone::kWarning : Tone::kStrong;
}

std::string ShortPath(std::string_view path, const std::string& location) {
  if (path == location || !IsWithin(path, location)) return std::string(path);
  return std::string(RelativeTo(path, location));
}

void PrintFiles(Console& console, const Finding& finding, const std::string& location) {
  if (finding.files.empty()) return;
  const std::string first = ShortPath(finding.files.front(), location);
  if (finding.files.size() == 1) {
    console.Detail("file", first);
  } else {
    console.Detail("files",
                   fmt::format("{} and {} more", first, WithCommas(std::ssize(finding.files) - 1)));
  }
  if (!finding.first_modified_ns || !finding.last_modified_ns) return;
  std::string written = UtcTime(*finding.first_modified_ns);
  if (const std::string last = UtcTime(*finding.last_modified_ns); last != written) {
    written += " to " + last;
  }
  const std::span<const std::string> writers = finding.writers;
  if (!writers.empty()) {
    written += " by " + Join(writers.first(std::min(writers.size(), kWritersShown)), "; ");
  }
  if (writers.size() > kWritersShown) written += " and others";
  console.Detail("written", written);
}

/// Engines that do the same for the same reason share a line.
void PrintEffects(Console& console, const Finding& finding) {
  std::vector<std::pair<Effect, std::vector<std::string>>> groups;
  for (const auto& [engine, effect] : finding.effects) {
    auto group =
        std::ranges::find_if(groups, [&](const auto& known) { return known.first == effect; });
    if (group == groups.end()) group = groups.insert(group, {effect, {}});
    group->second.emplace_back(EngineName(engine));
  }
  for (const auto& [effect, engines] : groups) {
    console.Detail("effect", fmt::format("{}{} in {}{}{}", OutcomeName(effect.outcome),
                                         effect.certain ? "" : " at worst", Join(engines, ", "),
                                         effect.reason.empty() ? "" : ": ", effect.reason));
  }
  if (!finding.IsCertain()) {
    console.Detail("unsure", "the footers cannot decide; --scan reads the values and does");
  }
}

void PrintFinding(Console& console, const Finding& finding, const std::string& location) {
  const std::string_view code = ExplanationOf(finding.code).code;
  console.Heading(fmt::format("{}[{}]", SeverityName(finding.severity), code),
                  ToneOf(finding.severity), finding.message);
  for (const auto& [label, text] : finding.details) console.Detail(label, text);
  for (const LinePlace& place : std::views::take(finding.lines, kLinesShown)) {
    console.Detail("at", fmt::format("{}, line {}: '{}'", ShortPath(place.file, location),
                                     place.line, place.text));
  }
  PrintFiles(console, finding, location);
  PrintEffects(console, finding);
  std::string_view label = "fix";
  for (const Cure& cure : finding.cures) {
    // As a shell comment, the cost can be pasted along with the command.
    console.Detail(label, cure.command + "  # " + cure.cost);
    label = "or";
  }
  if (!finding.advice.empty()) console.Detail(label, finding.advice);
  console.Detail("more", fmt::format("recolumn explain {}", code));
  console.Line();
}

Json TimeJson(const std::optional<int64_t>& nanoseconds) {
  return nanoseconds ? Json(UtcTime(*nanoseconds)) : Json();
}

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json FindingJson(const Finding& finding) {
  Json outcomes = Json::object();
  Json reasons = Json::object();
  for (const auto& [engine, effect] : finding.effects) {
    outcomes[EngineName(engine)] = OutcomeName(effect.outcome);
    if (!effect.reason.empty()) reasons[EngineName(engine)] = effect.reason;
  }
  Json details = Json::object();
  for (const auto& [label, text] : finding.details) details[label] = text;
  Json cures = Json::array();
  for (const Cure& cure : finding.cures) {
    cures.push_back({{"command", cure.command}, {"cost", cure.cost}});
  }
  Json object;
  object["code"] = ExplanationOf(finding.code).code;
  object["severity"] = SeverityName(finding.severity);
  object["column"] = TextOrNull(finding.column);
  object["message"] = finding.message;
  object["details"] = std::move(details);
  object["outcomes"] = std::move(outcomes);
  object["reasons"] = std::move(reasons);
  object["certain"] = finding.IsCertain();
  object["known"] = finding.known;
  object["first_modified"] = TimeJson(finding.first_modified_ns);
  object["last_modified"] = TimeJson(finding.last_modified_ns);
  object["writers"] = finding.writers;
  object["cures"] = std::move(cures);
  object["advice"] = TextOrNull(finding.advice);
  object["lines"] = Json::array();
  for (const LinePlace& place : finding.lines)
    object["lines"].push_back({{"file", place.file}, {"line", place.line}, {"text", place.text}});
  object["files"] = finding.files;
  return object;
}

}  // namespace

Option IgnoreOption() {
  return {"--ignore", Option::Kind::kMany, "CODE", "Leave out the findings with this code"};
}

Result<std::vector<FindingCode>> ParseIgnored(const Arguments& arguments) {
  std::vector<FindingCode> codes;
  for (const std::string& list : arguments.Many("--ignore")) {
    for (const auto code : std::views::split(list, ',')) {
      RC_ASSIGN(codes.emplace_back(), ParseFindingCode(std::string_view(code)));
    }
  }
  return codes;
}

void PrintFindings(Console& console, std::span<const Finding> findings,
                   const std::string& location) {
  for (const Finding& finding : findings) {
    if (!finding.known) PrintFinding(console, finding, location);
  }
}

Json FindingsJson(std::span<const Finding> findings) {
  Json array = Json::array();
  for (const Finding& finding : findings) array.push_back(FindingJson(finding));
  return array;
}

}  // namespace recolumn::cli
