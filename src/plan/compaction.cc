#include "plan/compaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"

namespace recolumn {
namespace {

struct Member {
  const DataFile* file;
  const MergeTraits* traits;
};

struct Family {
  const MergeTraits* widest;
  std::vector<Member> members;
};

int64_t SizeOf(const Member& member) { return member.file->entry.version.size; }

// Below this, a group costs more to open than to read.
int64_t TinySize(const CompactionRules& rules) {
  return std::min(rules.group_size, rules.target_size) / 8;
}

// Whether the file can be filled up with NULLs to the other's columns.
bool FitsWithin(const MergeForm& narrow, const MergeForm& wide, bool by_position) {
  size_t next = 0;
  for (size_t i = 0; i < wide.columns.size(); ++i) {
    if (next < narrow.columns.size() && narrow.columns[next] == wide.columns[i]) {
      ++next;
    } else if (!wide.may_be_null[i] || (by_position && next < narrow.columns.size())) {
      return false;
    }
  }
  return next == narrow.columns.size();
}

std::vector<Family> FamiliesOf(std::vector<Member> members, const CompactionRules& rules) {
  std::ranges::stable_sort(members, std::greater(), [](const Member& member) {
    return member.traits->form->columns.size();
  });
  std::vector<Family> families;
  for (const Member& member : members) {
    const MergeTraits& own = *member.traits;

    const bool by_position = member.file->shape->format == FileFormat::kOrc ||
                             (rules.table != nullptr && rules.table->serde_parameters.contains(
                                                            "parquet.column.index.access"));
    const auto takes_it = [&](const Family& family) {
      const MergeTraits& widest = *family.widest;
      if (widest.form->family != own.form->family) return false;
      return widest.form->columns == own.form->columns ||
             (SizeOf(member) < TinySize(rules) && own.can_encode && widest.can_encode &&
              FitsWithin(*own.form, *widest.form, by_position));
    };
    const auto found = std::ranges::find_if(families, takes_it);
    (found != families.end() ? *found : families.emplace_back(&own)).members.push_back(member);
  }
  // The survey's order is that of the paths, in which engines give the rows.
  for (Family& family : families) std::ranges::sort(family.members, {}, &Member::file);
  return families;
}

void AddPiece(MergeTask& task, const MergePiece& piece, bool is_copy, const CompactionRules& rules,
              int64_t& filled) {
  // Rows that pack into almost nothing still take memory while they are encoded.
  constexpr int64_t kLeastRowBytes = 8;
  const int64_t weight = std::max(piece.bytes, piece.rows * kLeastRowBytes);
  const bool joins = !is_copy && !task.segments.empty() && !task.segments.back().is_copy &&
                     filled + weight <= rules.group_size;
  if (!joins) task.segments.push_back({is_copy});
  filled = (joins ? filled : 0) + weight;
  task.segments.back().pieces.push_back(piece);
}

MergeTask MergeOf(std::span<const Member> members, const CompactionRules& rules) {
  const auto model = std::ranges::max_element(members, {}, [](const Member& member) {
    return std::pair(member.traits->form->columns.size(), SizeOf(member));
  });
  MergeTask task{.format = model->file->shape->format,
                 .model = static_cast<size_t>(model - members.begin())};
  const auto can_copy = [&](size_t source) {
    return members[source].traits->can_copy &&
           members[source].traits->form->columns == model->traits->form->columns;
  };
  int64_t filled = 0;
  for (const auto& [file, traits] : members) {
    const size_t source = task.sources.size();
    task.sources.push_back(file->entry);
    for (size_t group = 0; group < traits->groups.size(); ++group) {
      const auto [rows, bytes] = traits->groups[group];
      if (rows > 0)
        AddPiece(task, {source, group, 0, rows, bytes},
                 can_copy(source) && (bytes >= TinySize(rules) || !traits->can_encode), rules,
                 filled);
    }
  }
  for (MergeSegment& segment : task.segments)
    segment.is_copy |= segment.pieces.size() == 1 && can_copy(segment.pieces.front().source);
  return task;
}

// Whether the widest of these has the columns of all.
bool HasModel(std::span<const Member> members) {
  const MergeTraits& widest =
      *std::ranges::max(members, {}, [](const Member& member) {
         return std::pair(member.traits->form->columns.size(), SizeOf(member));
       }).traits;
  return std::ranges::all_of(members, [&](const Member& member) {
    return FitsWithin(*member.traits->form, *widest.form, /*by_position=*/false);
  });
}

void AddMerges(std::span<const Member> members, const CompactionRules& rules,
               std::vector<CompactionJob>& jobs) {
  int64_t left = 0;
  for (const Member& member : members) left += SizeOf(member);
  // Files of even size, rather than full ones and a remainder.
  for (int64_t files = std::max<int64_t>(1, (left + rules.target_size * 3 / 4) / rules.target_size);
       !members.empty(); --files) {
    const int64_t share = left / std::max<int64_t>(files, 1);
    size_t count = 0;
    for (int64_t size = 0;
         count < members.size() && (files <= 1 || size + SizeOf(members[count]) / 2 <= share);
         ++count)
      size += SizeOf(members[count]);
    const auto taken = members.first(std::max<size_t>(count, 1));
    if (taken.size() > 1 && HasModel(taken)) jobs.push_back({{MergeOf(taken, rules)}});
    for (const Member& member : taken) left -= SizeOf(member);
    members = members.subspan(taken.size());
  }
}

CompactionJob SplitOf(const Member& member, const CompactionRules& rules) {
  const MergeTraits& traits = *member.traits;
  const int64_t share =
      SizeOf(member) / ((SizeOf(member) + rules.target_size / 2) / rules.target_size);
  CompactionJob job;
  int64_t size = 0;
  int64_t filled = 0;
  const auto add = [&](const MergePiece& piece, bool is_copy) {
    if (job.tasks.empty() || size + piece.bytes / 2 > share) {
      job.tasks.push_back({member.file->shape->format, {member.file->entry}});
      size = 0;
    }
    size += piece.bytes;
    AddPiece(job.tasks.back(), piece, is_copy, rules, filled);
  };
  for (size_t group = 0; group < traits.groups.size(); ++group) {
    const auto [rows, bytes] = traits.groups[group];
    const bool is_copy =
        traits.can_copy &&
        (!traits.can_encode || (bytes >= TinySize(rules) && bytes <= rules.target_size * 3 / 2));
    const int64_t most = std::min(rules.group_size, share);
    const int64_t parts =
        is_copy ? 1 : std::clamp<int64_t>((bytes + most - 1) / most, 1, std::max<int64_t>(rows, 1));
    for (int64_t part = 0; rows > 0 && part < parts; ++part) {
      const int64_t first = rows / parts * part;
      add({0, group, first, part + 1 == parts ? rows - first : rows / parts, bytes / parts},
          is_copy);
    }
  }
  return job;
}

std::optional<Bucket> BucketOf(const DataFile& file, const TableDefinition* table) {
  const std::string_view name = NameOf(file.entry.path);
  if (table != nullptr)
    return table->bucket_count > 0 ? Bucket::Named(name, /*by_spark=*/!table->provider.empty())
                                   : std::nullopt;
  // Only a definition could say that such a name means nothing.
  if (const auto bucket = Bucket::Named(name, /*by_spark=*/false)) return bucket;
  return name.starts_with("part-") ? Bucket::Named(name, /*by_spark=*/true) : std::nullopt;
}
}  // namespace

MisfitSearch FindMisfits(const Survey& survey, const CompactionRules& rules) {
  const bool is_bucketed = rules.table != nullptr && rules.table->bucket_count > 0;
  MisfitSearch search;
  if (is_bucketed && !rules.table->sort_columns.empty())
    return {.notes = {"the buckets are sorted, and merged files would not be"}};
  std::map<std::tuple<std::string_view, FileFormat, std::optional<Bucket>>, Misfits> small;
  int64_t texts = 0;
  int64_t numbered = 0;
  for (const DataFile& file : survey.files) {
    const int64_t size = file.entry.version.size;
    const std::optional<Bucket> bucket = BucketOf(file, rules.table);
    texts += file.shape->text ? 1 : 0;
    numbered += bucket ? 1 : 0;
    if (file.shape->text || (is_bucketed && !bucket)) continue;
    if (size > 2 * rules.target_size && !bucket) search.sets.push_back({{&file}});
    if (size >= rules.target_size / 2) continue;
    Misfits& set = small[{ParentOf(file.entry.path), file.shape->format, bucket}];
    set.files.push_back(&file);
    set.bucket = bucket;
  }
  for (auto& [key, set] : small) {
    if (set.files.size() > 1) search.sets.push_back(std::move(set));
  }
  if (texts > 0)
    search.notes.push_back(Counted(texts, "text file") +
                           " cannot be merged; `recolumn convert` comes first");
  if (numbered > 1 && rules.table == nullptr) {
    search.notes.push_back(
        fmt::format("the names of {} may number buckets, so different numbers stay apart; if the "
                    "table has no buckets, name it by its definition",
                    Counted(numbered, "file")));
  }
  return search;
}

std::vector<CompactionJob> PlanJobs(const Misfits& misfits, std::span<const MergeTraits> traits,
                                    const CompactionRules& rules) {
  std::vector<Member> members;
  for (const auto& [file, own] : std::views::zip(misfits.files, traits)) {
    if (own.can_copy || own.can_encode) members.push_back({file, &own});
  }
  std::vector<CompactionJob> jobs;
  for (const Family& family : FamiliesOf(std::move(members), rules)) {
    if (misfits.files.size() > 1) {
      AddMerges(family.members, rules, jobs);
    } else if (CompactionJob job = SplitOf(family.members.front(), rules); job.tasks.size() > 1) {
      jobs.push_back(std::move(job));
    }
  }
  for (CompactionJob& job : jobs) job.bucket = misfits.bucket;
  return jobs;
}

std::string CompactedFileName(FileFormat format, const std::optional<Bucket>& bucket,
                              std::string_view run_id, int64_t number) {
  const std::string id = HexDigest(run_id);
  if (bucket && !bucket->by_spark) {
    // Hive takes up to six digits for the number of a copy.
    return fmt::format("{:06}_0_copy_{}", bucket->number,
                       100'000 + (ShortDigest(id) + number) % 900'000);
  }
  return fmt::format("part-{:05}-{}{}.c000.{}", number, id,
                     bucket ? fmt::format("_{:05}", bucket->number) : "", FormatName(format));
}

}  // namespace recolumn
