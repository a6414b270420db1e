// Types that the values of text suggest, and that its SerDe cannot give them.
#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "check/rules.h"
#include "engine/text_rules.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

void FindTypedCsv(const Scene& scene, Findings& findings) {
  if (scene.table.format != FileFormat::kText ||
      scene.table.dialect.kind != TextDialect::Kind::kCsv)
    return;
  std::vector<std::string> typed;
  for (const Field& column : scene.table.columns.children) {
    if (column.type.kind != TypeKind::kString && scene.Selects({column.name}))
      typed.push_back(NameText(column.name) + ' ' + TypeText(column.type));
  }
  if (typed.empty()) return;
  Finding finding{
      .code = FindingCode::kCsvTypes,
      .severity = scene.IsInferred() ? Severity::kNote : Severity::kWarning,
      .message =
          scene.IsInferred()
              ? "quoted fields need OpenCSVSerde, under which every column is declared as string"
              : "the table declares types that OpenCSVSerde does not give",
      .details = {{scene.IsInferred() ? "values" : "declared", Join(typed, ", ")}},
      .cures = {{scene.Command("convert", {"--to", "parquet"}),
                 "rewrites every file, with these types"}}};
  if (scene.IsInferred())
    finding.advice = "to keep these types, convert first and crawl afterwards";
  for (const Engine engine : scene.subject.engines) {
    if (Effect effect = PredictTypedCsv(engine);
        effect.outcome != Outcome::kOk && !scene.IsInferred())
      finding.effects[engine] = std::move(effect);
  }
  FileList files;
  for (const ShapeGroup& group : scene.groups) Append(files, group.files);
  findings.push_back(Finished(std::move(finding), files));
}

Finding RemarkFinding(const Scene& scene, const TextRemark& remark) {
  Finding finding{
      .code = FindingCode::kGuessedText,
      .severity = Severity::kWarning,
      .column = PathText(remark.column),
      .message = fmt::format("column {} looks like {}, but is declared as string, as {}",
                             Quoted(remark.column), TypeText(remark.meant),
                             remark.is_certain ? "engines do not know the spelling of some values"
                                               : "some values are in doubt"),
      .files = {remark.file},
      .lines = {{remark.file, remark.line, remark.value}}};
  if (remark.is_certain) {
    finding.cures = {
        {scene.RepairCommand({}), "spells them as engines do"},
        {scene.Command("convert", {"--to", "parquet"}), "rewrites every file, with that type"}};
  } else {
    finding.advice = "`convert` gives it that type with " + remark.advice;
  }
  return finding;
}
}  // namespace

void FindTextGuesses(const Scene& scene, Findings& findings) {
  FindTypedCsv(scene, findings);
  const std::optional<TextGuess>& guess = scene.subject.survey.text_guess;
  if (!guess) return;
  for (const TextRemark& remark : guess->remarks) {
    if (scene.Selects(remark.column)) findings.push_back(RemarkFinding(scene, remark));
  }
  if (guess->is_padded) {
    findings.push_back({.code = FindingCode::kGuessedText,
                        .severity = Severity::kWarning,
                        .message = std::string(kPaddedFields),
                        .advice = "if it is not meant, save the files without it"});
  }
  if (!guess->doubts_header) return;
  findings.push_back({.code = FindingCode::kGuessedText,
                      .severity = Severity::kWarning,
                      .message = "the first line is taken for a header, though no column holds "
                                 "numbers or dates that would show it",
                      .advice = "if it is a row, pass --header-lines 0"});
}

}  // namespace recolumn::check
