// Names that a catalog cannot hold: twins, placeholders, and those that break a type string.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/text.h"
#include "check/rules.h"
#include "schema/catalog_limits.h"

namespace recolumn::check {
namespace {

void ForEachStruct(const Type& type, FieldPath& path,
                   const std::function<void(const FieldPath&, const Type&)>& visit) {
  if (type.kind == TypeKind::kStruct) visit(path, type);
  for (const Field& child : type.children) {
    path.push_back(child.name);
    ForEachStruct(child.type, path, visit);
    path.pop_back();
  }
}

FieldPath Below(FieldPath parent, const std::string& name) {
  parent.push_back(name);
  return parent;
}

/// `wanted`, with a number after it if the table or a file has that name already.
std::string FreeName(const Scene& scene, const FieldPath& parent, const std::string& wanted) {
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? wanted : fmt::format("{}_{}", wanted, number);
    const FieldPath path = Below(parent, name);
    if (!FindField(scene.merged.schema, path) && !FindField(scene.table.columns, path)) return name;
  }
}

void ProposeRename(const Scene& scene, const FieldPath& path, const std::string& wanted,
                   const FileList& files, Finding& finding) {
  const std::string name = FreeName(scene, {path.begin(), path.end() - 1}, wanted);
  finding.cures = {{scene.RenameCommand(path, name), "rewrites " + FilesAndBytes(files)}};
}

struct Clash {
  FieldPath parent;
  std::vector<std::string> names;  // In the files' order, which decides what some engines take.

  auto operator<=>(const Clash&) const = default;
};

std::map<Clash, FileList> ClashesOf(const Scene& scene) {
  std::map<Clash, FileList> clashes;
  for (const ShapeGroup& group : scene.groups) {
    FieldPath path;
    ForEachStruct(group.shape->schema, path, [&](const FieldPath& parent, const Type& type) {
      std::map<std::string, std::vector<std::string>> spellings;
      for (const Field& field : type.children)
        spellings[LowerCase(field.name)].push_back(field.name);
      for (const auto& [lower, names] : spellings) {
        if (names.size() > 1) Append(clashes[{parent, names}], group.files);
      }
    });
  }
  return clashes;
}

Finding ClashFinding(const Scene& scene, const Clash& clash, const FileList& files) {
  const FieldPath first = Below(clash.parent, clash.names.front());
  const Field* declared = FindField(scene.table.columns, first);
  const bool keeps_last = declared != nullptr && declared->name == clash.names.back();
  const std::string& kept = keeps_last ? clash.names.back() : clash.names.front();
  const std::string& renamed = keeps_last ? clash.names.front() : clash.names.back();
  Finding finding{.code = FindingCode::kCaseClash,
                  .column = PathText(Below(clash.parent, declared ? declared->name : kept)),
                  .message = fmt::format("{} and {} differ only in letter case",
                                         Quoted(Below(clash.parent, kept)),
                                         Quoted(Below(clash.parent, renamed)))};
  if (kept == renamed) {
    finding.message = fmt::format("{} is the name of two columns", Quoted(first));
    finding.advice = "write the files again with distinct names";
  } else {
    ProposeRename(scene, Below(clash.parent, renamed), LowerCase(kept), files, finding);
  }
  return finding;
}

void FindClashes(const Scene& scene, const Readings& readings, Findings& findings) {
  std::map<const Reading*, bool> reported;
  for (const Reading& reading : readings.columns) {
    if (reading.code == FindingCode::kCaseClash) reported[&reading] = false;
  }
  for (const auto& [clash, files] : ClashesOf(scene)) {
    const Selection twins{.columns = {Below(clash.parent, clash.names.front())}};
    if (!scene.Selects(twins.columns.front())) continue;
    Finding finding = ClashFinding(scene, clash, files);
    for (auto& [reading, done] : reported) {
      if (!twins.Selects(reading->path)) continue;
      const auto is_read = [&](const DataFile* file) {
        return std::ranges::binary_search(reading->files, file);
      };
      if (std::ranges::none_of(files, is_read)) continue;
      for (const auto& [engine, effect] : reading->effects) {
        if (effect.outcome > finding.effects[engine].outcome) finding.effects[engine] = effect;
      }
      done = true;
    }
    findings.push_back(Finished(std::move(finding), files));
  }
  for (const auto& [reading, done] : reported) {
    if (done) continue;
    findings.push_back(
        FindingOf(*reading, Severity::kError,
                  fmt::format("column {} is misread, as two names differ only in letter case",
                              Quoted(reading->path))));
  }
}

std::string PlainName(std::string name) {
  const auto is_odd = [](unsigned char c) { return std::isalnum(c) == 0; };
  std::ranges::replace_if(name, is_odd, '_');
  return name.empty() ? "_" : name;
}

void FindPlaceholders(const Scene& scene, Findings& findings) {
  if (!scene.IsInferred() || scene.table.format != FileFormat::kOrc ||
      !HasPlaceholderNames(scene.table.columns)) {
    return;
  }
  findings.push_back(
      {.code = FindingCode::kPlaceholderNames,
       .severity = Severity::kWarning,
       .message = "no file names its columns: they are _col0, _col1 and so on",
       .advice = "give the columns their real names in the definition, in this order"});
}

void FindUnparsableNames(const Scene& scene, Findings& findings) {
  const Effect refusal{Outcome::kError, "cannot parse the column's type"};
  FieldPath root;
  ForEachStruct(scene.table.columns, root, [&](const FieldPath& parent, const Type& type) {
    for (const Field& field : type.children) {
      const FieldPath path = Below(parent, field.name);
      if (parent.empty() || FitsInTypeString(field.name) || !scene.Selects(path)) continue;
      FileList files;
      for (const ShapeGroup& group : scene.groups) {
        if (FindField(group.shape->schema, path) != nullptr) Append(files, group.files);
      }
      Finding finding{
          .code = FindingCode::kUnparsableName,
          .column = PathText(path),
          .message = fmt::format("the name of {} cannot stand in a type string", Quoted(path)),
          // A data source table keeps its schema as JSON.
          .effects =
              scene.EffectsOf(scene.table.provider.empty() ? refusal : Effect(), refusal, refusal)};
      ProposeRename(scene, path, PlainName(field.name), files, finding);
      findings.push_back(Finished(std::move(finding), files));
    }
  });
}

}  // namespace

void FindBadNames(const Scene& scene, const Readings& readings, Findings& findings) {
  FindClashes(scene, readings, findings);
  FindUnparsableNames(scene, findings);
  FindPlaceholders(scene, findings);
}

}  // namespace recolumn::check
