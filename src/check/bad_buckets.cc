// Files of a bucketed table whose names give no bucket, or one that does not exist.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/path.h"
#include "base/text.h"
#include "check/rules.h"
#include "schema/table_parameters.h"

namespace recolumn::check {
namespace {

std::optional<int64_t> NumberIn(std::string_view digits) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size()
             ? std::optional<int64_t>(number)
             : std::nullopt;
}

/// "000003_0", with any ending, or "20240309_120000_00001_abcde_bucket-00003" from old Presto.
std::optional<int64_t> HiveBucketOf(std::string_view name) {
  constexpr std::string_view kPresto = "_bucket-";
  if (const size_t mark = name.find(kPresto); mark != std::string_view::npos) {
    name.remove_prefix(mark + kPresto.size());
    return NumberIn(name.substr(0, name.find_first_of("-_.")));
  }
  if (!name.starts_with('0') || !name.contains('_')) return std::nullopt;
  return NumberIn(name.substr(0, name.find('_')));
}

/// "part-00000-<uuid>_00003.c000.snappy.parquet".
std::optional<int64_t> SparkBucketOf(std::string_view name) {
  if (!name.contains('_')) return std::nullopt;
  name.remove_prefix(name.rfind('_') + 1);
  return NumberIn(name.substr(0, name.find('.')));
}

}  // namespace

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
    const auto bucket = (by_spark ? SparkBucketOf : HiveBucketOf)(NameOf(file.entry.path));
    // Trino takes one file for each bucket in the order of their names, whatever those are.
    const bool by_order = !by_spark && files_in[ParentOf(file.entry.path)] == count;
    if (!bucket && !by_order) unnumbered.push_back(&file);
    if (bucket >= count) beyond.push_back(&file);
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
