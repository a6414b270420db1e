// The lines above the rows of text files: those that are not skipped, and headers that differ.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"
#include "check/rules.h"
#include "engine/text_rules.h"
#include "format/text/fields.h"

namespace recolumn::check {
namespace {

void FindSkippedLines(const Scene& scene, Findings& findings) {
  std::map<std::pair<int, int>, ShapeGroup> by_counts;
  for (const auto& [shape, files] : scene.groups) {
    if (!shape->text) continue;
    ShapeGroup& group = by_counts[{shape->text->skipped_lines, shape->text->dialect.header_lines}];
    group.shape = shape;
    Append(group.files, files);
  }
  for (const auto& [counts, group] : by_counts) {
    const auto [found, declared] = counts;
    Finding finding{.code = FindingCode::kHeaderLines, .severity = Severity::kWarning};
    for (const Engine engine : scene.subject.engines) {
      if (Effect effect = PredictSkippedLines(engine, *group.shape->text);
          effect.outcome != Outcome::kOk)
        finding.effects[engine] = std::move(effect);
    }
    const std::string files = Counted(std::ssize(group.files), "file");
    if (found != declared) {
      finding.severity = Severity::kError;
      finding.message = fmt::format("the table skips {}, and the rows of {} begin at line {}",
                                    Counted(declared, "line"), files, found + 1);
      finding.advice = fmt::format("if all files are so, set skip.header.line.count to {}", found);
      if (declared > 0)
        finding.cures = {{scene.RepairCommand({}),
                          "removes a title, or adds the header, in " + FilesAndBytes(group.files)}};
    } else if (!finding.effects.empty()) {
      finding.message = fmt::format("not every engine skips the header or the footer of {}", files);
      finding.cures = {{scene.Command("convert", {"--to", "parquet"}), "rewrites every file"}};
      finding.advice = "if Spark does not read this table, name those that do with --engine";
    } else {
      continue;
    }
    findings.push_back(Finished(std::move(finding), group.files));
  }
}

void FindOtherHeaders(const Scene& scene, Findings& findings) {
  std::map<std::vector<std::string>, ShapeGroup> by_names;
  for (const auto& [shape, files] : scene.groups) {
    if (!shape->text || shape->text->header_line == 0) continue;
    ShapeGroup& group = by_names[std::ranges::to<std::vector>(
        shape->text->names | std::views::transform(text_format::NameKey))];
    group.shape = shape;
    Append(group.files, files);
  }
  if (by_names.size() < 2) return;
  const auto is_in_order = [&](const ShapeGroup& group) {
    const std::vector<Field>& stored = group.shape->schema.children;
    const auto [own, declared] =
        std::ranges::mismatch(stored, scene.table.columns.children, {}, &Field::name, &Field::name);
    return own == stored.end() || declared == scene.table.columns.children.end();
  };
  const auto groups = std::views::values(by_names);
  const ShapeGroup& usual = *std::ranges::max_element(groups, {}, [&](const ShapeGroup& group) {
    return std::pair(is_in_order(group), group.files.size());
  });
  for (const ShapeGroup& group : groups) {
    if (&group == &usual) continue;
    Finding finding{.code = FindingCode::kHeadersDiffer,
                    .severity = is_in_order(group) ? Severity::kWarning : Severity::kError,
                    .message = fmt::format("the header of {} is not that of the others",
                                           Counted(std::ssize(group.files), "file")),
                    .details = {{"found", Join(group.shape->text->names, ", ")},
                                {"usual", Join(usual.shape->text->names, ", ")}}};
    if (is_in_order(group)) {
      finding.advice =
          "a field counts as the column in its place; if it is another, declare it, and run repair";
    } else {
      finding.cures = {{scene.RepairCommand({}),
                        "moves the fields by their header in " + FilesAndBytes(group.files)}};
    }
    findings.push_back(Finished(std::move(finding), group.files));
  }
}
}  // namespace

void FindBadHeaders(const Scene& scene, Findings& findings) {
  FindSkippedLines(scene, findings);
  FindOtherHeaders(scene, findings);
}

}  // namespace recolumn::check
