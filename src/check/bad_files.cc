// Files that cannot be read as part of the table.
#include <fmt/format.h>

#include "base/text.h"
#include "check/rules.h"
#include "table/registered_folders.h"

namespace recolumn::check {
namespace {

using UnreadableList = std::vector<const UnreadableFile*>;

Finding UnreadableFinding(const Scene& scene, FindingCode code, const UnreadableList& files) {
  const bool is_empty = files.front()->entry.version.size == 0;
  const bool is_encrypted = code == FindingCode::kEncryptedFile;
  Finding finding{.code = code, .severity = Severity::kWarning};
  int64_t bytes = 0;
  for (const UnreadableFile* file : files) {
    AddFile(finding, file->entry);
    bytes += file->entry.version.size;
  }
  const std::string count = Counted(std::ssize(files), "file");
  finding.message = fmt::format("{} cannot be read", count);
  finding.details = {{"found", files.front()->error.what}};
  // Other readers make no split of an empty file, and so never open it.
  if (is_empty && scene.table.format == FileFormat::kParquet) {
    finding.effects = scene.EffectsOf({}, {}, {}, Effect{Outcome::kError, "finds no valid footer"});
  } else if (!is_empty) {
    finding.severity = Severity::kError;
    finding.effects = scene.EffectsOf(
        {Outcome::kError, is_encrypted ? "has no key by default" : "finds no valid footer"});
  }
  if (is_encrypted) {
    finding.advice = "give the engines the keys, or write the files again without encryption";
  } else if (scene.subject.survey.files.empty()) {
    finding.advice =
        "no file here is in the table's format; see whether this is the table that you meant";
  } else {
    finding.cures = {{scene.RepairCommand({"--quarantine"}),
                      fmt::format("moves {} ({}) to the work folder, with any that cannot be "
                                  "converted",
                                  count, ByteSize(bytes))}};
  }
  return Finished(std::move(finding));
}

Finding UnreadableTextFinding(const Scene& scene, const UnreadableList& files) {
  const Error& error = files.front()->error;
  Finding finding{.code = FindingCode::kUnreadableFile,
                  .message = fmt::format("{} cannot be read as part of the table",
                                         Counted(std::ssize(files), "file")),
                  .details = {{"found", error.what}},
                  .effects = scene.EffectsOf({Outcome::kWrong, "takes any bytes for lines"}),
                  .advice = error.next};
  if (error.where != files.front()->entry.path) finding.details.emplace_back("at", error.where);
  for (const UnreadableFile* file : files) AddFile(finding, file->entry);
  return finding;
}

void FindUnreadable(const Scene& scene, const RegisteredFolders& registered, Findings& findings) {
  UnreadableList empty;
  UnreadableList broken;
  UnreadableList encrypted;
  std::map<std::string, UnreadableList> by_cause;  // Of text.
  for (const UnreadableFile& file : scene.subject.survey.unreadable) {
    if (registered.OwnFormatOf(file.entry.path) == FileFormat::kOther) continue;
    if (scene.serdes.Of(file.entry.path).format == FileFormat::kText) {
      by_cause[file.error.what].push_back(&file);
      continue;
    }
    const bool is_encrypted = file.error.kind == ErrorKind::kRefused;
    (is_encrypted ? encrypted : file.entry.version.size == 0 ? empty : broken).push_back(&file);
  }
  for (const auto& [cause, files] : by_cause)
    findings.push_back(UnreadableTextFinding(scene, files));
  for (const UnreadableList* files : {&empty, &broken, &encrypted}) {
    if (files->empty()) continue;
    const auto code =
        files == &encrypted ? FindingCode::kEncryptedFile : FindingCode::kUnreadableFile;
    findings.push_back(UnreadableFinding(scene, code, *files));
  }
}

void FindDamaged(const Scene& scene, const Readings& readings, Findings& findings) {
  if (readings.damage.empty()) return;
  FileList files;
  for (const Damage& damage : readings.damage) files.push_back(damage.file);
  findings.push_back(Finished(
      {.code = FindingCode::kUnreadableFile,
       .message =
           fmt::format("{} cannot be read past the schema", Counted(std::ssize(files), "file")),
       .details = {{"found", readings.damage.front().what}},
       .effects = scene.EffectsOf({Outcome::kError, "meets the same damage"}),
       .advice = "restore the files from their source, or move them out of the table"},
      files));
}

void FindArchived(const Scene& scene, Findings& findings) {
  const std::vector<std::string>& archived = scene.subject.survey.archived;
  if (archived.empty()) return;
  const Effect refusal{Outcome::kError, "cannot read an archived object"};
  findings.push_back(Finished(
      {.code = FindingCode::kArchived,
       .severity = Severity::kWarning,
       .message = fmt::format("{} cannot be read, being archived",
                              Counted(std::ssize(archived), "object")),
       .files = {archived.begin(), archived.end()},
       .effects = scene.EffectsOf(refusal, refusal, {Outcome::kWrong, "skips an archived object"},
                                  refusal),
       .advice = "restore the objects and copy them to a class that can be read, or move them out "
                 "of the table"}));
}

void FindOtherFormats(const Scene& scene, const RegisteredFolders& registered, Findings& findings) {
  std::map<FileFormat, FileList> by_format;
  for (const DataFile& file : scene.subject.survey.files) {
    if (file.shape->format == scene.table.format || registered.OwnFormatOf(file.entry.path))
      continue;
    by_format[file.shape->format].push_back(&file);
  }
  const bool is_other = scene.table.format == FileFormat::kOther;
  const bool is_text = is_other || scene.table.format == FileFormat::kText;
  for (const auto& [format, files] : by_format) {
    findings.push_back(Finished(
        {.code = FindingCode::kOtherFormat,
         .message = fmt::format("the table {} {}, but has {} in {}",
                                scene.IsInferred() ? "is mostly" : "is declared as",
                                is_other ? "another format" : FormatName(scene.table.format),
                                Counted(std::ssize(files), "file"), FormatName(format)),
         .effects = scene.EffectsOf({is_text ? Outcome::kWrong : Outcome::kError,
                                     "reads every file in the table's format"}),
         .advice = scene.groups.empty()
                       ? fmt::format("declare the table as STORED AS {}", FormatName(format))
                       : "move these files to a table of their own"},
        files));
    if (is_text || scene.groups.empty()) continue;
    findings.back().cures = {{scene.Command("convert", {"--to", FormatName(scene.table.format)}),
                              "rewrites " + FilesAndBytes(files)}};
  }
}

}  // namespace

void FindBadFiles(const Scene& scene, const Readings& readings, Findings& findings) {
  // A partition with a format of its own has a rule of its own.
  const RegisteredFolders registered(scene.table);
  if (scene.table.format != FileFormat::kOther) FindUnreadable(scene, registered, findings);
  FindArchived(scene, findings);
  FindDamaged(scene, readings, findings);
  FindOtherFormats(scene, registered, findings);
}

}  // namespace recolumn::check
