// Columns that only the table has, or only the files, and pairs of these that look like a rename.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "check/alignment.h"
#include "check/rules.h"
#include "engine/predict.h"
#include "schema/change.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

struct Rename {
  FieldPath from;
  FieldPath to;
  std::vector<Engine> by_name;  // The engines that lose the values.

  auto operator<=>(const Rename&) const = default;
};

struct Unmatched {
  std::map<FieldPath, FileList> missing;
  std::map<FieldPath, FileList> extra;
  std::map<Rename, FileList> renames;
};

bool AreSiblings(const FieldPath& a, const FieldPath& b) {
  return std::equal(a.begin(), a.end() - 1, b.begin(), b.end() - 1);
}

bool CouldBeSame(const Type& a, const Type& b) {
  return a.IsNested() ? a.kind == b.kind : CommonLeafType(a, b).has_value();
}

/// The stored field that the missing one was probably called before.
const LoneField* FormerSelf(const LoneField& missing, const Alignment& alignment, bool is_text) {
  const auto is_sibling = [&](const LoneField& field) {
    return AreSiblings(field.path, missing.path);
  };
  const bool alone = std::ranges::count_if(alignment.missing, is_sibling) == 1 &&
                     std::ranges::count_if(alignment.extra, is_sibling) == 1;
  for (const LoneField& extra : alignment.extra) {
    if (extra.only_nulls || !is_sibling(extra)) continue;
    // An undeclared field of text has no type that could tell.
    const bool fits = is_text || alignment.pairs.empty() || CouldBeSame(*extra.type, *missing.type);
    if (extra.position == missing.position && fits) return &extra;
    if (alone && (is_text || !Drifts(*extra.type, *missing.type))) return &extra;
  }
  return nullptr;
}

bool IsKey(const Scene& scene, const FieldPath& path) {
  return path.size() == 1 && std::ranges::any_of(scene.table.partition_keys, [&](const Field& key) {
           return EqualsIgnoringCase(key.name, path.front());
         });
}

/// The schema of JSON has every column, and its first lines show which of them it holds.
Type FieldsSeen(const FileShape& file) {
  Type schema = file.schema;
  if (!file.text || !file.text->dialect.IsJson() || file.text->names.empty()) return schema;
  std::erase_if(schema.children, [&](const Field& key) {
    return !std::ranges::contains(file.text->names, LowerCase(key.name));
  });
  return schema;
}

bool AnyFileHoldsBoth(const Scene& scene, const FieldPath& a, const FieldPath& b) {
  return std::ranges::any_of(scene.groups, [&](const ShapeGroup& group) {
    const Type schema = FieldsSeen(*group.shape);
    return FindField(schema, a) != nullptr && FindField(schema, b) != nullptr;
  });
}

Unmatched Gather(const Scene& scene) {
  Unmatched all;
  for (const auto& [shape, files] : scene.groups) {
    if (scene.subject.late.contains(shape)) continue;
    const Type schema = FieldsSeen(*shape);
    const Alignment alignment = Align(scene.table.columns, schema, shape->null_leaves);
    std::set<const LoneField*> renamed;
    for (const LoneField& missing : alignment.missing) {
      const LoneField* former = FormerSelf(missing, alignment, shape->text.has_value());
      if (former == nullptr || IsKey(scene, former->path)) {
        Append(all.missing[missing.path], files);
        continue;
      }
      Rename rename{former->path, missing.path, scene.subject.engines};
      std::erase_if(rename.by_name, [&](Engine engine) {
        return missing.path.size() == 1 && ReadsByPosition(engine, scene.table, *shape);
      });
      Append(all.renames[rename], files);
      renamed.insert(former);
    }
    for (const LoneField& extra : alignment.extra) {
      if (!renamed.contains(&extra)) Append(all.extra[extra.path], files);
    }
  }
  std::erase_if(all.renames, [&](const auto& entry) {
    const auto& [rename, files] = entry;
    if (!AnyFileHoldsBoth(scene, rename.from, rename.to)) return false;
    Append(all.missing[rename.to], files);
    Append(all.extra[rename.from], files);
    return true;
  });
  return all;
}

int64_t LatestTime(const FileList& files) {
  int64_t latest = 0;
  for (const DataFile* file : files) latest = std::max(latest, file->entry.version.modified_ns);
  return latest;
}

/// With no catalog both names are columns. They share a place and a type, and never a file.
std::map<Rename, FileList> RenamesAmongFiles(const Scene& scene) {
  std::map<std::pair<size_t, std::string>, std::map<std::string, FileList>> places;
  for (const auto& [shape, files] : scene.groups) {
    if (HasPlaceholderNames(shape->schema) || scene.subject.late.contains(shape)) continue;
    for (size_t i = 0; i < shape->schema.children.size(); ++i) {
      const Field& stored = shape->schema.children[i];
      const Field* column = FindField(scene.table.columns, {stored.name});
      if (column != nullptr) Append(places[{i, TypeText(column->type)}][column->name], files);
    }
  }
  std::map<Rename, FileList> renames;
  for (const auto& [place, names] : places) {
    if (names.size() != 2) continue;
    const auto* older = &*names.begin();
    const auto* newer = &*names.rbegin();
    if (AnyFileHoldsBoth(scene, {older->first}, {newer->first})) continue;
    if (LatestTime(older->second) > LatestTime(newer->second)) std::swap(older, newer);
    Append(renames[{{older->first}, {newer->first}}], older->second);
  }
  return renames;
}

Finding RenameFinding(const Scene& scene, const Rename& rename, const FileList& files) {
  Finding finding{.code = FindingCode::kProbableRename,
                  .severity = Severity::kWarning,
                  .column = PathText(rename.to),
                  .message = fmt::format("column {} is probably {} in {}", Quoted(rename.to),
                                         Quoted(rename.from), Counted(std::ssize(files), "file"))};
  for (const Engine engine : rename.by_name) {
    finding.effects[engine] = {Outcome::kNull, "finds no column of that name"};
  }
  finding.cures = {
      {scene.RenameCommand(rename.from, rename.to.back()), "rewrites " + FilesAndBytes(files)}};
  return Finished(std::move(finding), files);
}

Finding NoteOn(FindingCode code, const FieldPath& path, const FileList& files,
               std::string_view pattern) {
  return Finished({.code = code,
                   .severity = Severity::kNote,
                   .column = PathText(path),
                   .message = fmt::format(fmt::runtime(pattern), Quoted(path),
                                          Counted(std::ssize(files), "file"))},
                  files);
}

Finding ExtraFinding(const Scene& scene, const FieldPath& path, const FileList& files) {
  if (IsKey(scene, path)) {
    return NoteOn(FindingCode::kKeyInFile, path, files,
                  "the partition key {} is also a column of {}, which engines ignore");
  }
  Finding finding = NoteOn(FindingCode::kExtraColumn, path, files,
                           "column {} is in {} but not in the table, so it is hidden");
  if (scene.subject.source != DefinitionSource::kCatalog ||
      HasPlaceholderNames(files.front()->shape->schema)) {
    return finding;
  }
  finding.cures = {{fmt::format("recolumn crawl {} --into {}",
                                ShellWord(scene.subject.survey.location), scene.TableWord()),
                    "declares it, and changes only the catalog"}};
  finding.cures.push_back(
      {scene.Command("alter", {ChangeText({.kind = Edit::Kind::kDrop, .path = path})}),
       "removes its data, and rewrites " + FilesAndBytes(files)});
  return finding;
}

}  // namespace

void FindUnmatchedColumns(const Scene& scene, Findings& findings) {
  Unmatched unmatched = Gather(scene);
  if (scene.IsInferred()) unmatched.renames.merge(RenamesAmongFiles(scene));
  for (const auto& [rename, files] : unmatched.renames) {
    if (!scene.Selects(rename.from) && !scene.Selects(rename.to)) continue;
    findings.push_back(RenameFinding(scene, rename, files));
  }
  for (const auto& [path, files] : unmatched.missing) {
    if (!scene.Selects(path)) continue;
    findings.push_back(NoteOn(FindingCode::kMissingColumn, path, files,
                              "column {} is absent from {}, where it is NULL"));
  }
  for (const auto& [path, files] : unmatched.extra) {
    if (scene.Selects(path)) findings.push_back(ExtraFinding(scene, path, files));
  }
}

}  // namespace recolumn::check
