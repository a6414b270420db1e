// Partitions that a metastore gives other columns, or another format, than their table.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "check/partitions.h"
#include "check/rules.h"
#include "engine/partition_rules.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

/// Partitions that differ from their table in one way.
struct Group {
  Partitions partitions;
  FileList files;
  Effects effects;
};

/// Partitions with the same columns, and their files by shape.
struct Alike {
  const Type* columns = nullptr;
  Partitions partitions;
  std::map<const FileShape*, FileList> files;
};

std::vector<Alike> ByColumns(const Scene& scene) {
  std::vector<Alike> all;
  std::map<const Type*, size_t> places;
  for (const Partition& partition : scene.table.partitions) {
    if (!partition.columns || partition.format) continue;
    const FileList files = FilesBelow(scene.subject.survey, partition.location);
    if (files.empty() && scene.subject.selection.NarrowsFiles()) continue;
    const auto [place, is_new] = places.try_emplace(partition.columns.get(), all.size());
    if (is_new) all.push_back({partition.columns.get()});
    Alike& alike = all[place->second];
    alike.partitions.push_back(&partition);
    for (const DataFile* file : files) {
      if (file->shape->format == scene.table.format) alike.files[file->shape.get()].push_back(file);
    }
  }
  return all;
}

Finding FindingOf(const Scene& scene, FindingCode code, const Group& group,
                  std::string_view fault) {
  const bool is_one = group.partitions.size() == 1;
  return Finished(
      {.code = code,
       .severity = Severity::kWarning,
       .message = fmt::format("{} {} {}", Counted(std::ssize(group.partitions), "partition"),
                              is_one ? "declares" : "declare", fault),
       .details = {{"first", NameOfPartition(scene, *group.partitions.front())}},
       .effects = group.effects},
      group.files);
}

void Report(const Scene& scene, const Group& group, const std::string& column,
            std::string_view fault, Findings& findings) {
  Finding finding = FindingOf(scene, FindingCode::kStalePartition, group, fault);
  if (!column.empty()) finding.column = PathText({column});
  if (scene.subject.source == DefinitionSource::kCatalog) {
    finding.cures = {{scene.RepairCommand({}),
                      "gives the partitions, and any drifted file, the table's columns"}};
  }
  findings.push_back(std::move(finding));
}

// By the table's column, and the name and type of the partition's.
using TypeGroups = std::map<std::tuple<const Field*, std::string, std::string>, Group>;

Status AddTypes(const Scene& scene, Alike& alike, TypeGroups& groups) {
  if (alike.files.empty()) alike.files[nullptr];
  std::set<Group*> met;
  for (const auto& [shape, files] : alike.files) {
    RC_ASSIGN(const auto predictions,
              PredictPartition(scene.subject.engines, scene.table, *alike.columns, shape));
    for (const auto& [declared, own, verdicts] : predictions) {
      if (!scene.Selects({declared->name})) continue;
      Group& group = groups[{declared, own->name, TypeText(own->type)}];
      if (met.insert(&group).second) group.partitions.append_range(alike.partitions);
      Append(group.files, files);
      for (const auto& [engine, verdict] : verdicts) {
        if (verdict.outcome <= group.effects[engine].outcome) continue;
        group.effects[engine] = {verdict.outcome, verdict.reason, verdict.certain};
      }
    }
  }
  return {};
}

void FindOtherFormats(const Scene& scene, Findings& findings) {
  std::map<FileFormat, Group> groups;
  for (const Partition& partition : scene.table.partitions) {
    if (!partition.format) continue;
    const FileList files = FilesBelow(scene.subject.survey, partition.location);
    const bool holds_files = HoldsFiles(scene.subject.survey, partition.location);
    if (!holds_files && scene.subject.selection.NarrowsFiles()) continue;
    Group& group = groups[*partition.format];
    group.partitions.push_back(&partition);
    Append(group.files, files);
    // Spark goes by the table's format, and the others by the partition's.
    const auto count_in = [&](FileFormat format) {
      return std::ranges::count(files, format, [](auto* file) { return file->shape->format; });
    };
    Effect spark, others;
    if (holds_files && (files.empty() || count_in(scene.table.format) < std::ssize(files))) {
      spark = {Outcome::kError, "reads every file in the table's format"};
    }
    // It hands a table of text to Hive's own reader, which goes by the partition.
    if (scene.table.format == FileFormat::kText) spark = {};
    if (count_in(*partition.format) < std::ssize(files)) {
      others = {*partition.format == FileFormat::kOther ? Outcome::kWrong : Outcome::kError,
                "reads the files in the partition's format, which is not theirs"};
    }
    group.effects.merge(scene.EffectsOf(spark, others, others));
  }
  for (const auto& [format, group] : groups) {
    findings.push_back(FindingOf(scene, FindingCode::kPartitionFormat, group,
                                 fmt::format("{}, and the table {}",
                                             format == FileFormat::kOther   ? "another format"
                                             : format == scene.table.format ? "another dialect"
                                                                            : FormatName(format),
                                             FormatName(scene.table.format))));
    if (format == FileFormat::kOther) {
      findings.back().advice =
          "write these partitions again in the table's format, and SET FILEFORMAT on each";
      continue;
    }
    const FileFormat target =
        scene.table.format == FileFormat::kOrc ? FileFormat::kOrc : FileFormat::kParquet;
    findings.back().cures = {
        {scene.Command("convert", {"--to", FormatName(target)}),
         fmt::format("makes every file and partition {}", FormatName(target))}};
  }
}

}  // namespace

Status FindStalePartitions(const Scene& scene, Findings& findings) {
  TypeGroups by_type;
  Group by_names;
  for (Alike& alike : ByColumns(scene)) {
    RC_TRY(AddTypes(scene, alike, by_type));
    if (std::ranges::equal(alike.columns->children, scene.table.columns.children,
                           EqualsIgnoringCase, &Field::name, &Field::name)) {
      continue;
    }
    by_names.partitions.append_range(alike.partitions);
    for (const auto& [shape, files] : alike.files) Append(by_names.files, files);
  }
  for (const auto& [key, group] : by_type) {
    const auto& [declared, name, type] = key;
    const bool is_namesake = EqualsIgnoringCase(name, declared->name);
    Report(scene, group, declared->name,
           fmt::format("{} as {}, {} {}", Quoted({name}), type,
                       is_namesake
                           ? "and the table as"
                           : fmt::format("where the table has {} as", Quoted({declared->name})),
                       TypeText(declared->type)),
           findings);
  }
  if (!by_names.partitions.empty() && scene.subject.selection.columns.empty()) {
    Report(scene, by_names, "", "other columns than the table, or another order", findings);
  }
  FindOtherFormats(scene, findings);
  return {};
}

}  // namespace recolumn::check
