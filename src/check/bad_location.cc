// A location that is missing or empty, holds links, or belongs to another system.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "check/rules.h"
#include "schema/table_parameters.h"

namespace recolumn::check {
namespace {

std::string ManagerOf(const Scene& scene) {
  const Survey& survey = scene.subject.survey;
  if (!survey.managed_by.empty()) return survey.managed_by;
  const auto is_acid = [](const DataFile& file) { return file.shape->transactional; };
  return !IsTransactional(scene.table.parameters) && std::ranges::any_of(survey.files, is_acid)
             ? "Hive's transactions"
             : ManagedBy(scene.table);
}

}  // namespace

void FindBadLocation(const Scene& scene, Findings& findings) {
  const Survey& survey = scene.subject.survey;
  if (const std::string manager = ManagerOf(scene); !manager.empty()) {
    findings.push_back(
        {.code = FindingCode::kManagedTable,
         .message =
             fmt::format("the files belong to {}, whose own metadata says which count", manager),
         .effects = scene.EffectsOf(
             {Outcome::kWrong, "as a plain table, it can show deleted and uncommitted rows"}),
         .advice = "check and change the table through that system"});
  }
  const Effect outsider{Outcome::kWrong,
                        "does not follow Hive's transactions, and fails or shows other rows"};
  if (Effects effects = scene.EffectsOf(outsider, {}, outsider, Effect());
      IsTransactional(scene.table.parameters) && !effects.empty()) {
    findings.push_back({.code = FindingCode::kTransactional,
                        .message = "the table is transactional",
                        .effects = std::move(effects),
                        .advice = "read it with Hive or Trino, and name only those with --engine"});
  }
  if (!survey.links.empty()) {
    findings.push_back({.code = FindingCode::kLink,
                        .severity = Severity::kWarning,
                        .message = fmt::format("the table holds {}, which recolumn does not follow",
                                               Counted(std::ssize(survey.links), "symbolic link")),
                        .files = {survey.links.begin(), survey.links.end()},
                        .advice = "replace each link with what it points to"});
  }
  const bool is_missing = !scene.subject.location_exists;
  const bool is_empty = survey.files.empty() && survey.unreadable.empty() && survey.links.empty() &&
                        survey.archived.empty() && scene.subject.unregistered.empty();
  if (!is_missing && (!is_empty || scene.subject.selection.NarrowsFiles())) return;
  const Effect refusal{
      is_missing && scene.table.partition_keys.empty() ? Outcome::kError : Outcome::kOk,
      "needs the folder to exist"};
  const Effect spark = scene.table.provider.empty() ? refusal : Effect();
  findings.push_back({.code = FindingCode::kNoData,
                      .severity = is_missing ? Severity::kError : Severity::kWarning,
                      .message = is_missing ? "the table's location does not exist"
                                            : "the table's location holds no data file",
                      .details = {{"location", survey.location}},
                      .effects = scene.EffectsOf(spark, refusal, {}),
                      .advice = "correct the location, unless the table is new"});
}

}  // namespace recolumn::check
