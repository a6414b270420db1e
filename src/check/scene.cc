#include "check/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "schema/change.h"
#include "schema/table_parameters.h"

namespace recolumn::check {

Scene::Scene(const CheckSubject& checked)
    : subject(checked), table(checked.definition), serdes(SerdesOf(table)) {
  std::unordered_map<const FileShape*, size_t> places;
  for (const DataFile& file : subject.survey.files) {
    if (file.shape->format != serdes.Of(file.entry.path).format) continue;
    const auto [place, is_new] = places.try_emplace(file.shape.get(), groups.size());
    if (is_new) groups.push_back({file.shape.get()});
    groups[place->second].files.push_back(&file);
  }
  std::vector<MergeInput> inputs;
  inputs.reserve(groups.size());
  for (const ShapeGroup& group : groups) {
    inputs.push_back({&group.shape->schema, group.shape->null_leaves});
  }
  merged = MergeSchemas(inputs);
}

Effects Scene::EffectsOf(const Effect& spark, const Effect& trino, const Effect& athena,
                         const std::optional<Effect>& hive) const {
  Effects effects;
  for (const Engine engine : subject.engines) {
    Effect effect = IsSpark(engine) ? spark : engine == Engine::kTrino434 ? trino : athena;
    if (hive && IsHive(engine)) effect = *hive;
    if (effect.outcome != Outcome::kOk) effects[engine] = effect;
  }
  return effects;
}

std::string Scene::TableWord() const {
  return ShellWord(subject.table.starts_with('-') ? "./" + subject.table : subject.table);
}

std::string Scene::Command(std::string_view verb, const std::vector<std::string>& arguments) const {
  std::string command = fmt::format("recolumn {} {}", verb, TableWord());
  for (const std::string& argument : arguments) command += ' ' + ShellWord(argument);
  return command;
}

std::string Scene::RepairCommand(std::vector<std::string> arguments) const {
  const Selection& selection = subject.selection;
  if (!selection.where.empty()) arguments.insert(arguments.end(), {"--where", selection.where});
  if (selection.since_ns)
    arguments.insert(arguments.end(), {"--since", UtcTime(*selection.since_ns)});
  return Command("repair", arguments);
}

std::string Scene::RetypeCommand(const FieldPath& path, const Type& type) const {
  return Command("alter", {ChangeText({.kind = Edit::Kind::kRetype, .path = path, .type = type})});
}

std::string Scene::RenameCommand(const FieldPath& path, const std::string& name) const {
  return Command("alter", {ChangeText({.kind = Edit::Kind::kRename, .path = path, .text = name})});
}

void Append(FileList& files, const FileList& more) {
  files.insert(files.end(), more.begin(), more.end());
}

std::string FilesAndBytes(const FileList& files) {
  int64_t bytes = 0;
  for (const DataFile* file : files) bytes += file->entry.version.size;
  return fmt::format("{} ({})", Counted(std::ssize(files), "file"), ByteSize(bytes));
}

std::string Quoted(const FieldPath& path) { return '"' + Join(path, ".") + '"'; }

void AddFile(Finding& finding, const FileEntry& file) {
  const int64_t time = file.version.modified_ns;
  finding.files.emplace_back(file.path);
  finding.first_modified_ns = std::min(finding.first_modified_ns.value_or(time), time);
  finding.last_modified_ns = std::max(finding.last_modified_ns.value_or(time), time);
}

Finding Finished(Finding finding, FileList files) {
  // The survey has its files in the order of their paths.
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  finding.files.reserve(files.size());
  std::set<std::string_view> writers;
  for (const DataFile* file : files) {
    AddFile(finding, file->entry);
    if (!file->shape->writer.empty()) writers.insert(file->shape->writer);
  }
  finding.writers.assign(writers.begin(), writers.end());

  for (const auto& [engine, effect] : finding.effects) {
    if (effect.outcome > Outcome::kRounded) finding.severity = Severity::kError;
  }
  return finding;
}

}  // namespace recolumn::check
