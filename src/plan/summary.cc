#include "plan/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

std::string ConversionText(const Type& from, const Type& to) {
  const auto text = TypeText(from) == TypeText(to) ? StoredTypeText : TypeText;
  return fmt::format("{} -> {}", text(from), text(to));
}

void Collect(const FieldMapping& parent, const Type& stored, const FieldPath& above,
             std::set<std::string>& lines) {
  const auto note = [&](const std::string& name, const std::string& what) {
    FieldPath path = above;
    path.push_back(name);
    lines.insert(fmt::format("{}: {}", PathText(path), what));
  };
  for (size_t i = 0; i < stored.children.size(); ++i) {
    if (!std::ranges::contains(parent.children, int(i), &FieldMapping::source)) {
      note(stored.children[i].name, "dropped");
    }
  }
  for (const FieldMapping& child : parent.children) {
    if (child.source == FieldMapping::kAdded) {
      note(child.name, "added as " + TypeText(MappedType(child)));
      continue;
    }
    const Field& source = stored.children[child.source];
    if (source.name != child.name) note(source.name, "renamed to " + NameText(child.name));
    // Text has no stored form.
    const bool is_checked = child.type.physical == Physical::kNone &&
                            TypeText(child.type) == TypeText(DeclarableTypeOf(child.final_type()));
    if (!child.casts.empty() && !is_checked)
      note(child.name, ConversionText(child.type, child.final_type()));
    FieldPath path = above;
    path.push_back(child.name);
    Collect(child, source.type, path, lines);
  }
}

}  // namespace

std::vector<std::string> SummarizeRewrites(const FilePlans& plans) {
  std::map<const ShapePlan*, int64_t> files_by_shape;
  for (const FilePlan& file : plans.files) {
    if (file.shape != nullptr && file.shape->changes) ++files_by_shape[file.shape];
  }
  std::map<std::string, int64_t> files_by_line;
  for (const auto& [shape, files] : files_by_shape) {
    std::set<std::string> lines;
    const Rewrite& rewrite = *shape->rewrite;
    Collect(rewrite.mapping, rewrite.stored, {}, lines);
    if (rewrite.text) lines.insert("lines and values that engines would misread, if there are any");
    const auto is_kept = [](const FieldMapping& column) {
      return column.source != FieldMapping::kAdded;
    };
    auto kept = rewrite.mapping.children | std::views::filter(is_kept);
    if (!std::ranges::is_sorted(kept, {}, &FieldMapping::source))
      lines.insert("the table's order of columns");
    for (const std::string& run : shape->replayed_runs) lines.insert("the changes of run " + run);
    for (const std::string& line : lines) files_by_line[line] += files;
  }
  std::vector<std::string> summary;
  summary.reserve(files_by_line.size());
  for (const auto& [line, files] : files_by_line) {
    summary.push_back(fmt::format("{}, in {}", line, Counted(files, "file")));
  }
  return summary;
}

}  // namespace recolumn
