// Files that are too small or too large, and partitions that are far larger than the others.
#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "check/rules.h"
#include "schema/table_parameters.h"
#include "table/folder_sizes.h"

namespace recolumn::check {
namespace {

constexpr int64_t kSmallFile = int64_t{16} << 20;
constexpr size_t kManyFiles = 32;
constexpr int64_t kHugeFile = int64_t{1} << 30;
constexpr int64_t kSkew = 10;
constexpr size_t kFewestPartitions = 4;
constexpr int64_t kLeastSkewedBytes = int64_t{64} << 10;

void Report(const Scene& scene, FindingCode code, const FileList& files, std::string message,
            Findings& findings) {
  if (files.empty()) return;
  Finding finding{.code = code, .severity = Severity::kNote, .message = std::move(message)};
  if (IsTransactional(scene.table.parameters)) {
    finding.advice = "have Hive compact the table";
  } else if (files.front()->shape->text) {
    finding.advice = "`recolumn convert` the table, and then `recolumn compact` it";
  } else {
    const std::string& where = scene.subject.selection.where;
    finding.cures = {
        {scene.Command("compact", where.empty() ? std::vector<std::string>()
                                                : std::vector<std::string>{"--where", where}),
         "rewrites up to " + FilesAndBytes(files)}};
  }
  findings.push_back(Finished(std::move(finding), files));
}

void FindSkew(const Scene& scene, std::vector<FolderSize> folders, Findings& findings) {
  if (folders.size() < kFewestPartitions) return;
  std::ranges::stable_sort(folders, std::greater(), &FolderSize::bytes);
  const int64_t median = folders[folders.size() / 2].bytes;
  FileList files;
  int64_t count = 0;
  for (; count < std::ssize(folders) &&
         folders[count].bytes >= std::max(kSkew * median, kLeastSkewedBytes);
       ++count)
    Append(files, folders[count].files);
  if (count == 0) return;
  const std::string& location = scene.subject.survey.location;
  const std::string_view largest = folders.front().folder;
  findings.push_back(
      Finished({.code = FindingCode::kSkew,
                .severity = Severity::kNote,
                .message = fmt::format("the table has {} of {} times the usual size or more",
                                       Counted(count, "partition"), kSkew),
                .details = {{"largest", fmt::format("{}, {}", RelativeTo(largest, location),
                                                    ByteSize(folders.front().bytes))},
                            {"median", ByteSize(median)}},
                .advice = scene.Command("inspect", {}) + " draws the sizes"},
               files));
}
}  // namespace

void FindBadSizes(const Scene& scene, Findings& findings) {
  if (!scene.subject.selection.columns.empty()) return;
  std::vector<FolderSize> folders = FolderSizes(scene.subject.survey);
  FileList small;
  FileList huge;
  for (const FolderSize& folder : folders) {
    FileList own;
    for (const DataFile* file : folder.files) {
      if (file->entry.version.size < kSmallFile) own.push_back(file);
      if (file->entry.version.size > kHugeFile && scene.table.bucket_count <= 0)
        huge.push_back(file);
    }
    if (own.size() >= kManyFiles && std::ssize(own) > scene.table.bucket_count) Append(small, own);
  }
  Report(scene, FindingCode::kSmallFiles, small,
         fmt::format("the table has {} of less than {}", Counted(std::ssize(small), "file"),
                     ByteSize(kSmallFile)),
         findings);
  Report(scene, FindingCode::kHugeFiles, huge,
         fmt::format("the table has {} of more than {}", Counted(std::ssize(huge), "file"),
                     ByteSize(kHugeFile)),
         findings);
  FindSkew(scene, std::move(folders), findings);
}

}  // namespace recolumn::check
