#include "check/check.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

#include "check/rules.h"

namespace recolumn {
namespace {

using check::Findings;
using check::Readings;
using check::Scene;

/// The rules that hold whatever the definition says of the columns.
void FindFaultsOfFiles(const Scene& scene, const Readings& readings, Findings& findings) {
  FindUnmappedTypes(scene, readings, findings);
  FindVoidColumns(scene, findings);
  FindDoubtfulValues(readings, findings);
  FindWriterZones(scene, findings);
  FindBadNames(scene, readings, findings);
  FindBadLocation(scene, findings);
  // Another system's table has its own layout, with metadata files among the data.
  if (!scene.subject.survey.managed_by.empty()) return;
  FindBadFiles(scene, readings, findings);
  FindBadFolders(scene, findings);
  FindBadPartitions(scene, findings);
  FindBadBuckets(scene, findings);
  FindBadHeaders(scene, findings);
  FindTextGuesses(scene, findings);
}

/// Every write to a table with links or with another owner is refused, so no command can cure it.
void WithdrawCures(Findings& findings) {
  const auto blocker = std::ranges::find_if(findings, [](const Finding& finding) {
    return finding.code == FindingCode::kManagedTable || finding.code == FindingCode::kLink;
  });
  if (blocker == findings.end()) return;
  for (Finding& finding : findings) {
    if (finding.cures.empty()) continue;
    finding.cures.clear();
    finding.advice = "see to " + std::string(ExplanationOf(blocker->code).code) + " first";
  }
}

/// Until here, the findings' paths are views of the survey's.
void DetachFromSurvey(Findings& findings) {
  const auto text = std::make_shared<std::pmr::monotonic_buffer_resource>();
  std::pmr::monotonic_buffer_resource scratch;
  std::pmr::unordered_map<const char*, char*> copies(&scratch);
  for (Finding& finding : findings) {
    copies.reserve(finding.files.size());
    for (std::string_view& file : finding.files) {
      char*& copy = copies[file.data()];
      if (copy == nullptr) {
        copy = static_cast<char*>(text->allocate(file.size(), 1));
        file.copy(copy, file.size());
      }
      file = {copy, file.size()};
    }
    finding.files_owner = text;
  }
}

Findings InOrder(Findings findings) {
  WithdrawCures(findings);
  DetachFromSurvey(findings);
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(b.severity, a.code) < std::tie(a.severity, b.code);
  });
  return findings;
}

}  // namespace

Result<Findings> CheckSurvey(Storage& storage, WorkerPool& pool, Progress& progress,
                             const CheckSubject& subject) {
  const Scene scene(subject);
  RC_ASSIGN(const Readings readings, ReadColumns(storage, pool, progress, scene));
  Findings findings;
  RC_TRY(FindTypeDrift(scene, readings, findings));
  FindUnmatchedColumns(scene, findings);
  FindLateFiles(scene, findings);
  FindMistakenColumns(scene, readings, findings);
  RC_TRY(FindStaleCopies(scene, findings));
  RC_TRY(FindStalePartitions(scene, findings));
  FindBadEntry(scene, findings);
  FindUnregisteredFolders(scene, findings);
  if (subject.survey.managed_by.empty()) FindBadSizes(scene, findings);
  if (subject.scan) RC_TRY(FindBadLines(storage, pool, progress, scene, findings));
  FindFaultsOfFiles(scene, readings, findings);
  return InOrder(std::move(findings));
}

Result<Findings> CrawlFindings(Storage& storage, WorkerPool& pool, Progress& progress,
                               const std::string& table, const TableDefinition& inferred,
                               const Survey& survey) {
  const CheckSubject subject{table, inferred, survey};
  const Scene scene(subject);
  RC_ASSIGN(const Readings readings, ReadColumns(storage, pool, progress, scene));
  Findings findings;
  FindTypeConflicts(scene, findings);
  if (survey.text_guess) RC_TRY(FindBadLines(storage, pool, progress, scene, findings));
  FindFaultsOfFiles(scene, readings, findings);
  return InOrder(std::move(findings));
}

}  // namespace recolumn
