// Files of a bucketed table whose names give no bucket, or one that does not exist.
#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "check/rules.h"
#include "schema/bucket.h"
#include "schema/table_parameters.h"

namespace recolumn::check {

void FindBadBuckets(const Scene& scene, Findings& findings) {
  const int count = scene.table.bucket_count;
  // Transactions number their files by themselves.
  if (count <= 0 || IsTransactional(scene.table.parameters)) return;
  const bool by_spark = !scene.table.provider.empty();
  std::map<std::string_view, int> files_in;
  for (const DataFile& file : scene.subject.survey.files) ++files_in[ParentOf(file.entry.path)];

  FileList beyond;
  FileList unnumbered;
  for (const DataFile& file : scene.subject.survey.files) {
    const auto bucket = Bucket::Named(NameOf(file.entry.path), by_spark);
    // Trino takes one file for each bucket in the order of their names, whatever those are.
    const bool by_order = !by_spark && files_in[ParentOf(file.entry.path)] == count;
    if (!bucket && !by_order) unnumbered.push_back(&file);
    if (bucket && bucket->number >= count) beyond.push_back(&file);
  }
  // Each family ignores the other's buckets.
  const auto report = [&](const FileList& files, std::string_view fault, const Effect& spark) {
    if (files.empty()) return;
    const Effect trino{Outcome::kError, "refuses the folder"};
    findings.push_back(Finished(
        {.code = FindingCode::kBuckets,
         .severity = Severity::kWarning,
         .message =
             fmt::format("the table has {}, but the names of {} give {}", Counted(count, "bucket"),
                         Counted(std::ssize(files), "file"), fault),
         .effects = by_spark ? scene.EffectsOf(spark, {}, {})
                             : scene.EffectsOf({}, trino, trino, Effect()),
         .advice = "declare the buckets that the files were written with, or remove CLUSTERED BY"},
        files));
  };
  report(beyond, "a higher one", {Outcome::kWrong, "skips them when it reads by bucket"});
  report(unnumbered, "none", {Outcome::kError, "needs a bucket number in every name"});
}

}  // namespace recolumn::check
