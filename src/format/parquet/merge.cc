#include "format/parquet/merge.h"

#include <memory>
#include <optional>
#include <utility>

#include "format/output.h"
#include "format/parquet/group_encoder.h"
#include "format/parquet/group_splicer.h"
#include "format/parquet/page_stream.h"
#include "format/parquet/tally.h"

namespace recolumn::parquet_format {
namespace {

class Merger {
 public:
  Merger(const MergeTask& task, const TaskResources& resources, const Footer& model,
         FileWriter& out)
      : task_(task),
        resources_(resources),
        model_(model),
        out_(out),
        splicer_(out),
        groups_(model, splicer_) {}

  Result<TaskResult> Run() {
    RC_TRY(splicer_.Append(kMagic));
    for (const MergeSegment& segment : task_.segments) {
      RC_TRY(resources_.progress.CheckCancelled());
      RC_TRY(segment.is_copy ? CopyGroup(segment.pieces.front()) : EncodePieces(segment));
    }
    RC_TRY(groups_.WriteTail());
    const auto verify = [&](FileReader& written) {
      return AsVerification(Verify(written), model_.file());
    };
    RC_ASSIGN(result_.output, FinishOutput(task_.output, resources_, out_, verify));
    return result_;
  }

 private:
  Status CopyGroup(const MergePiece& piece) {
    if (!source_ || source_->entry().path != task_.sources[piece.source].path) {
      RC_ASSIGN(source_, OpenForMerge(resources_.storage, task_.sources[piece.source]));
      RC_ASSIGN(source_footer_, Footer::Read(*source_));
    }
    fingerprints_.emplace_back();
    result_.work.bytes_copied += piece.bytes;
    result_.work.chunks[std::to_underlying(Way::kCopy)] += std::ssize(model_.schema().leaves);
    resources_.progress.Advance(piece.bytes);
    return AddGroup(*source_footer_, piece.group);
  }

  Status EncodePieces(const MergeSegment& segment) {
    RC_ASSIGN(EncodedGroup encoded, EncodeGroup(task_, segment, model_, resources_));
    RC_ASSIGN(const Footer footer, Footer::Read(*encoded.file));
    fingerprints_.push_back(std::move(encoded.fingerprints));
    result_.work.bytes_encoded += encoded.file->entry().version.size;
    result_.work.chunks[std::to_underlying(Way::kGeneral)] += std::ssize(model_.schema().leaves);
    return AddGroup(footer, 0);
  }

  Status AddGroup(const Footer& source, size_t index) {
    result_.work.rows += source.groups()[index][row_group::kRows].number;
    return groups_.AddGroup({&source, 1}, index);
  }

  Status Verify(FileReader& written) const {
    RC_TRY(splicer_.Verify(written));
    RC_ASSIGN(const Footer footer, Footer::Read(written, Footer::ForPages));
    RC_TRY(Expect(footer.groups().size() == task_.segments.size() &&
                      footer.schema().type == model_.schema().type,
                  "its footer is wrong"));
    const size_t leaves = footer.schema().leaves.size();
    return resources_.pool.ForEach(footer.groups().size() * leaves, [&](size_t i) -> Status {
      const MergeSegment& segment = task_.segments[i / leaves];
      const Chunk chunk = footer.ChunkAt(i / leaves, i % leaves);
      RC_TRY(Expect(chunk.rows == segment.CountRows(), "its number of rows is wrong"));
      if (segment.is_copy)
        return chunk.range.length == 0
                   ? Status()
                   : PageStream(written, chunk.range).NextHeader().transform([](const Page&) {});
      RC_ASSIGN(const uint64_t found, FingerprintOf(chunk));
      return Expect(found == fingerprints_[i / leaves][i % leaves],
                    "the values differ from the sources'");
    });
  }

  const MergeTask& task_;
  const TaskResources& resources_;
  const Footer& model_;
  FileWriter& out_;
  Splicer splicer_;
  GroupSplicer groups_;
  std::unique_ptr<FileReader> source_;
  std::optional<Footer> source_footer_;
  std::vector<std::vector<uint64_t>> fingerprints_;  // By group, then by leaf. None if copied.
  TaskResult result_{.kind = TaskResult::Kind::kChanged};
};
}  // namespace

Result<TaskResult> Merge(const MergeTask& task, const TaskResources& resources) {
  RC_ASSIGN(const auto file, OpenForMerge(resources.storage, task.sources[task.model]));
  RC_ASSIGN(const Footer model, Footer::Read(*file));
  RC_ASSIGN(const auto out, resources.storage.Create(task.output, file->entry().path));
  return Merger(task, resources, model, *out).Run();
}

}  // namespace recolumn::parquet_format
