#include "journal/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "journal/json_parts.h"

namespace recolumn {
namespace {

using namespace journal_json;
using namespace std::string_view_literals;
using Role = JournalEntry::Role;

constexpr int kVersion = 2;
constexpr std::array kStates = {"staging"sv,      "publishing"sv,  "done"sv,
                                "rolling_back"sv, "rolled_back"sv, "vacuumed"sv};
constexpr std::array kRoles = {"data"sv, "companion"sv, "quarantined"sv, "overtaken"sv};

constexpr std::array<std::pair<const char*, FileEntry JournalEntry::*>, 3> kFiles = {
    {{"before", &JournalEntry::before},
     {"after", &JournalEntry::after},
     {"owner", &JournalEntry::owner}}};
constexpr std::array<std::pair<const char*, std::optional<FileVersion> JournalEntry::*>, 3>
    kCopies = {{{"staged", &JournalEntry::staged},
                {"kept", &JournalEntry::kept},
                {"restored", &JournalEntry::restored}}};

Json FromEntry(const JournalEntry& entry) {
  Json json = {{"number", entry.number}, {"role", kRoles[static_cast<size_t>(entry.role)]}};
  for (const auto& [key, file] : kFiles) {
    if (!(entry.*file).path.empty()) json[key] = FromFile(entry.*file);
  }
  for (const auto& [key, copy] : kCopies) {
    if (entry.*copy) json[key] = FromVersion(*(entry.*copy));
  }
  if (entry.batch != 0) json["batch"] = entry.batch;
  json["rows"] = entry.work.rows;
  json["bytes_copied"] = entry.work.bytes_copied;
  json["bytes_encoded"] = entry.work.bytes_encoded;
  for (const auto& [column, count] : entry.nulled) {
    json["nulled"].push_back({{"column", FromText(column)}, {"count", count}});
  }
  if (!entry.reason.empty()) json["reason"] = FromText(entry.reason);
  return json;
}

Status ReadEntry(const Json& json, std::span<const std::string> places, JournalEntry& entry) {
  entry.number = json.at("number");
  entry.batch = json.value("batch", int64_t{0});
  RC_ASSIGN(entry.role, ToEnum<Role>(json.at("role"), kRoles));
  for (const auto& [key, file] : kFiles) {
    if (!json.contains(key)) continue;
    RC_ASSIGN(entry.*file, ToFile(json.at(key), places));
  }
  for (const auto& [key, copy] : kCopies) {
    if (json.contains(key)) entry.*copy = ToVersion(json.at(key));
  }
  entry.work = {json.at("rows"), json.at("bytes_copied"), json.at("bytes_encoded")};
  for (const Json& nulled : json.value("nulled", Json::array())) {
    entry.nulled[ToText(nulled.at("column"))] = nulled.at("count");
  }
  entry.reason = ToText(json.value("reason", Json("")));
  return {};
}

Json FromHeader(const Journal& journal) {
  const RunTotals totals = TotalsOf(journal.files);
  Json json = {{"version", kVersion},
               {"id", journal.id},
               {"state", StateName(journal.state)},
               {"takeovers", journal.takeovers},
               {"started_ns", journal.started_ns},
               {"published_ns", journal.published_ns},
               {"summary", FromTexts(journal.summary)},
               {"target", FromText(journal.target)},
               {"source", FromText(journal.source)},
               {"other_locations", FromTexts(journal.other_locations)},
               {"switches", journal.switches},
               {"made_target", journal.made_target},
               {"is_staged", journal.is_staged},
               {"needs_swap", journal.needs_swap},
               {"no_fence", journal.no_fence},
               {"fenced", journal.fenced},
               {"entries", journal.files.size()},
               {"totals",
                {{"files_changed", totals.files_changed},
                 {"files_quarantined", totals.files_quarantined},
                 {"rows", totals.rows},
                 {"kept_bytes", totals.kept_bytes}}},
               {"recipe", FromRecipe(journal.recipe)},
               {"schemas",
                {{"replaced", FromTexts(journal.schemas.replaced)},
                 {"made", FromTexts(journal.schemas.made)},
                 {"left", FromTexts(journal.schemas.left)}}}};
  if (const auto& edit = journal.catalog) {
    json["catalog"] = {{"address", FromText(edit->address)},
                       {"before", FromText(edit->before)},
                       {"after", FromText(edit->after)}};
  }
  return json;
}

Status ReadHeader(const Json& json, Journal& journal) {
  if (const int version = json.at("version"); version < 1 || version > kVersion) {
    return Fail(
        ErrorKind::kBadInput,
        fmt::format("it has version {}, and this recolumn reads up to {}", version, kVersion),
        "use the newer recolumn that wrote it");
  }
  journal.id = json.at("id");
  RC_ASSIGN(journal.state, ToEnum<RunState>(json.at("state"), kStates));
  journal.started_ns = json.at("started_ns");
  journal.published_ns = json.at("published_ns");
  journal.summary = ToTexts(json.at("summary"));
  RC_ASSIGN(journal.target, ToPath(json.at("target")));
  journal.source = ToText(json.at("source"));
  journal.other_locations = ToTexts(json.at("other_locations"));
  journal.switches = json.at("switches");
  journal.takeovers = json.at("takeovers");
  journal.fenced = json.at("fenced");
  journal.made_target = json.at("made_target");
  journal.is_staged = json.value("is_staged", false);
  journal.needs_swap = json.at("needs_swap");
  journal.no_fence = json.at("no_fence");
  const Json& totals = json.at("totals");
  journal.totals = {totals.at("files_changed"), totals.at("files_quarantined"), totals.at("rows"),
                    totals.at("kept_bytes")};
  RC_ASSIGN(journal.recipe, ToRecipe(json.at("recipe")));
  const Json& schemas = json.at("schemas");
  journal.schemas = {schemas.at("replaced"), schemas.at("made"), schemas.at("left")};
  if (json.contains("catalog")) {
    const Json& edit = json.at("catalog");
    journal.catalog = {ToText(edit.at("address")), ToText(edit.at("before")),
                       ToText(edit.at("after"))};
  }
  return {};
}

// The library would cast such a number to an integer, whatever its size.
bool HasFraction(const Json& json) {
  return json.is_structured() ? std::ranges::any_of(json, HasFraction) : json.is_number_float();
}

Status ReadLine(std::string_view line, const std::function<Status(const Json&)>& read) {
  return ReadJson(line, [&](const Json& json) {
    return HasFraction(json) ? Fail(ErrorKind::kBadInput, "it holds a number that is no integer")
                             : read(json);
  });
}

}  // namespace

std::string_view StateName(RunState state) { return kStates[static_cast<size_t>(state)]; }

RunTotals TotalsOf(const std::vector<JournalEntry>& files) {
  RunTotals totals;
  for (const JournalEntry& entry : files) {
    if (entry.role == Role::kQuarantined) {
      ++totals.files_quarantined;
      continue;
    }
    totals.kept_bytes += entry.before.version.size;
    if (entry.role != Role::kData) continue;
    ++totals.files_changed;
    totals.rows += entry.work.rows;
  }
  return totals;
}

std::string JournalText(const Journal& journal) {
  std::string text = FromHeader(journal).dump() + '\n';
  for (const JournalEntry& entry : journal.files) text += FromEntry(entry).dump() + '\n';
  return text;
}

Result<Journal> ParseJournal(std::string_view text) {
  Journal journal;
  const size_t end = text.find('\n');
  size_t entries = 0;
  const auto read_header = [&](const Json& json) -> Status {
    RC_TRY(ReadHeader(json, journal));
    entries = json.at("entries");
    return {};
  };
  RC_TRY(ReadLine(text.substr(0, end), read_header));
  if (end == std::string_view::npos) return journal;
  std::vector<std::string> places = journal.other_locations;
  if (!journal.source.empty()) places.push_back(journal.source);
  const auto read_entry = [&](const Json& json) {
    return ReadEntry(json, places, journal.files.emplace_back());
  };
  for (const auto line : std::views::split(text.substr(end), '\n')) {
    if (!line.empty()) RC_TRY(ReadLine(std::string_view(line), read_entry));
  }
  if (journal.files.size() != entries) return Fail(ErrorKind::kBadInput, "it is cut short");
  return journal;
}

}  // namespace recolumn
