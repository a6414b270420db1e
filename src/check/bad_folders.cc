// Folders that do not fit the partition keys, or lie below a partition.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "check/rules.h"
#include "engine/predict.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"
#include "schema/write_folder.h"
#include "table/folder_values.h"

namespace recolumn::check {
namespace {

using Values = std::vector<std::optional<Scalar>>;

/// Engines take fewer spellings than a conversion does: no "1.0" for 1, nor "20240309" for a date.
std::optional<Scalar> PartitionValue(const Type& type, const std::string& text) {
  const bool only_digits = text.find_first_not_of("+-0123456789") == std::string::npos;
  if (type.kind == TypeKind::kInteger && !only_digits) return std::nullopt;
  if (type.kind == TypeKind::kDate && (!only_digits || text.find('-') != 4)) return std::nullopt;
  return KeyValueOf(type, text);
}

struct PartitionFolders {
  std::set<std::string> spellings;
  FileList files;
};

/// Sorts the folders by what is wrong with them.
struct Layout {
  std::map<Values, PartitionFolders> partitions;
  std::map<size_t, FileList> bad_values;  // By key.
  FileList misplaced;
  FileList unnamed;  // As in 2023/05/01.
  FileList below;
  FileList undeclared_keys;

  /// `parts` are the folder's levels, each empty unless it is "key=value".
  void Add(std::span<const Field> keys, std::string_view folder,
           const std::vector<std::optional<PartitionPart>>& parts, const FileList& files) {
    if (!keys.empty() && parts.size() == keys.size() &&
        std::ranges::none_of(parts, &std::optional<PartitionPart>::has_value)) {
      return Append(unnamed, files);
    }
    Values values;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i == parts.size() || !parts[i] || !EqualsIgnoringCase(parts[i]->key, keys[i].name)) {
        return Append(misplaced, files);
      }
      const std::optional<std::string>& text = parts[i]->value;
      values.push_back(text ? PartitionValue(keys[i].type, *text) : std::nullopt);
      if (text && !values.back()) return Append(bad_values[i], files);
    }
    if (parts.size() > keys.size())
      return Append(parts[keys.size()] ? undeclared_keys : below, files);
    PartitionFolders& partition = partitions[values];
    partition.spellings.emplace(folder);
    Append(partition.files, files);
  }
};

Layout LayoutOf(const Scene& scene) {
  const Survey& survey = scene.subject.survey;
  std::map<std::string_view, FileList> folders;
  for (const DataFile& file : survey.files) {
    if (file.entry.path == survey.location) continue;
    // Hive keeps each transaction's files in a folder of their own.
    const std::string_view folder = ParentOf(file.entry.path);
    const bool is_write = folder != survey.location && WriteFolder::Named(NameOf(folder)) &&
                          (file.shape->transactional || IsTransactional(scene.table.parameters));
    folders[is_write ? ParentOf(folder) : folder].push_back(&file);
  }
  const FolderValues values(survey.location, scene.table);
  Layout layout;
  for (const auto& [folder, files] : folders) {
    layout.Add(scene.table.partition_keys, RelativeTo(folder, survey.location),
               values.LevelsOf(folder), files);
  }
  return layout;
}

std::string KeyPattern(const Scene& scene) {
  std::string pattern;
  for (const Field& key : scene.table.partition_keys) pattern += key.name + "=.../";
  return pattern;
}

Effects SubfolderEffects(const Scene& scene) {
  Effects effects;
  for (const Engine engine : scene.subject.engines) {
    const Verdict verdict = PredictSubfolder(engine, scene.table);
    if (verdict.outcome != Outcome::kOk) effects[engine] = {verdict.outcome, verdict.reason};
  }
  return effects;
}

/// Spark looks for the partitions of a table that declares none.
Effects UndeclaredKeyEffects(const Scene& scene, const Layout& layout) {
  Effects effects = SubfolderEffects(scene);
  if (!scene.table.partition_keys.empty()) return effects;
  std::erase_if(effects, [](const auto& entry) { return IsSpark(entry.first); });
  Effect spark;
  if (scene.table.provider.empty()) {
    spark = {Outcome::kError, "finds more columns than the table has"};
  } else if (!layout.partitions.empty()) {
    spark = {Outcome::kWrong, "takes these for partitions, and misses the files beside them"};
  }
  effects.merge(scene.EffectsOf(spark, {}, {}));
  return effects;
}

void FindStrayFiles(const Scene& scene, Layout& layout, Findings& findings) {
  const auto report = [&](FindingCode code, const FileList& files, std::string_view place,
                          Effects effects, std::string advice) {
    if (files.empty()) return;
    findings.push_back(Finished(
        {.code = code,
         .severity = Severity::kWarning,
         .message = fmt::format("the table has {} {}", Counted(std::ssize(files), "file"), place),
         .effects = std::move(effects),
         .advice = std::move(advice)},
        files));
  };
  // SHOW CREATE TABLE leaves partitions out, so such folders may all be registered after all.
  if (!layout.partitions.empty()) Append(layout.misplaced, std::exchange(layout.unnamed, {}));
  const Effects shallow = SubfolderEffects(scene);
  report(FindingCode::kMisplacedFile, layout.misplaced,
         "outside its partitions, " + KeyPattern(scene),
         scene.EffectsOf({Outcome::kWrong, "misses their rows, as no partition holds them"}),
         "move the files into a partition, or declare the keys that the folders have");
  report(FindingCode::kMisplacedFile, layout.unnamed, "in folders that do not name their keys", {},
         "add each partition to the catalog with its LOCATION, as MSCK REPAIR will not find it");
  report(FindingCode::kMisplacedFile, layout.undeclared_keys,
         "in folders of a partition key that it does not declare",
         UndeclaredKeyEffects(scene, layout),
         "declare the keys that the folders have, which `crawl` prints");
  report(FindingCode::kSubfolder, layout.below, "in subfolders", shallow,
         fmt::format("move the files up; if the folders are partitions, name their keys, as in: "
                     "recolumn crawl {} --partition-keys year,month,day",
                     ShellWord(scene.subject.survey.location)));
}

void FindTwins(const Scene& scene, const Layout& layout, Findings& findings) {
  Finding finding{
      .code = FindingCode::kTwinFolders,
      .effects = scene.EffectsOf({Outcome::kWrong, "reads one folder for each partition"}),
      .advice = "move the files of each partition into one of its folders"};
  FileList files;
  int64_t count = 0;
  for (const auto& [values, partition] : layout.partitions) {
    if (partition.spellings.size() < 2) continue;
    Append(files, partition.files);
    if (++count > 1) continue;
    finding.message = fmt::format("the folders \"{}\" and \"{}\" are one partition",
                                  *partition.spellings.begin(), *partition.spellings.rbegin());
  }
  if (count > 1) finding.message += fmt::format(", one of {} such", WithCommas(count));
  if (count > 0) findings.push_back(Finished(std::move(finding), files));
}

void FindBadValues(const Scene& scene, const Layout& layout, Findings& findings) {
  for (const auto& [index, files] : layout.bad_values) {
    const Field& key = scene.table.partition_keys[index];
    findings.push_back(
        Finished({.code = FindingCode::kBadPartitionValue,
                  .column = PathText({key.name}),
                  .message = fmt::format("the partition key {} is {}, but its value for {} is not",
                                         Quoted({key.name}), TypeText(key.type),
                                         Counted(std::ssize(files), "file")),
                  .effects = scene.EffectsOf({Outcome::kError, "cannot parse the value"}),
                  .advice = "rename the folder, or declare the key as string"},
                 files));
  }
}

}  // namespace

void FindBadFolders(const Scene& scene, Findings& findings) {
  Layout layout = LayoutOf(scene);
  FindStrayFiles(scene, layout, findings);
  FindTwins(scene, layout, findings);
  FindBadValues(scene, layout, findings);
}

}  // namespace recolumn::check
