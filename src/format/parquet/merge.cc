#include "format/parquet/merge.h"

#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "format/output.h"
#include "format/parquet/footer_edit.h"
#include "format/parquet/group_encoder.h"
#include "format/parquet/page_stream.h"
#include "format/parquet/tally.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

class Merger {
 public:
  Merger(const MergeTask& task, const TaskResources& resources, const Footer& model,
         FileWriter& out)
      : task_(task), resources_(resources), model_(model), out_(out), splicer_(out) {}

  Result<TaskResult> Run() {
    RC_TRY(splicer_.Append(kMagic));
    for (const MergeSegment& segment : task_.segments) {
      RC_TRY(resources_.progress.CheckCancelled());
      RC_TRY(segment.is_copy ? CopyGroup(segment.pieces.front()) : EncodePieces(segment));
    }
    RC_TRY(WriteTail());
    const auto verify = [&](FileReader& written) {
      return AsVerification(Verify(written), model_.file());
    };
    RC_ASSIGN(result_.output, FinishOutput(task_.output, resources_, out_, verify));
    return result_;
  }

 private:
  struct Indexes {
    std::string column;
    std::string offsets;
  };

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
    const int64_t start = splicer_.position();
    Value group = source.groups()[index];
    std::vector<Value>& entries = group.Find(row_group::kColumns)->items;
    for (size_t leaf = 0; leaf < entries.size(); ++leaf) {
      const Chunk chunk = source.ChunkAt(index, leaf);
      const int64_t shift = splicer_.position() - chunk.range.offset;
      RC_TRY(splicer_.Copy(chunk.file, chunk.range.offset, chunk.range.length));
      MoveEntry(entries[leaf], model_.schema().leaves[leaf].path, shift, chunk.range.length);
      RC_TRY(KeepIndexes(chunk, shift));
    }
    MoveGroup(group, {start, splicer_.position() - start});
    for (size_t leaf = 0; leaf < entries.size(); ++leaf) {
      RC_ASSIGN(const auto filter, source.ChunkAt(index, leaf).BloomFilter());
      if (!filter) continue;
      Value& entry = group.Find(row_group::kColumns)->items[leaf];
      SetRange(*entry.Find(column_chunk::kMeta), chunk_meta::kBloomOffset, chunk_meta::kBloomLength,
               splicer_.position(), splicer_.position() + filter->length);
      RC_TRY(splicer_.Copy(source.file(), filter->offset, filter->length));
    }
    result_.work.rows += group[row_group::kRows].number;
    groups_.push_back(std::move(group));
    return splicer_.Flush();
  }

  Status KeepIndexes(const Chunk& chunk, int64_t shift) {
    Indexes& indexes = indexes_.emplace_back();
    if (const auto range = chunk.ColumnIndex()) {
      RC_ASSIGN(indexes.column, ReadRange(chunk.file, range->offset, range->length));
    }
    RC_ASSIGN(auto offsets, ReadIndex(chunk.file, chunk.OffsetIndex()));
    if (!offsets || !offsets->Has(offset_index::kPages)) return {};
    for (Value& page : offsets->Find(offset_index::kPages)->items)
      ShiftOffset(page, offset_index::kOffset, shift);
    indexes.offsets = thrift::Serialize(*offsets);
    return {};
  }

  Status WriteTail() {
    std::string tail;
    const auto add_indexes = [&](std::string Indexes::* which, FieldId offset, FieldId length) {
      auto indexes = indexes_.begin();
      for (Value& group : groups_) {
        for (Value& entry : group.Find(row_group::kColumns)->items) {
          const int64_t start = splicer_.position() + std::ssize(tail);
          tail += (*indexes++).*which;
          SetRange(entry, offset, length, start, splicer_.position() + std::ssize(tail));
        }
      }
    };
    add_indexes(&Indexes::column, column_chunk::kColumnIndexOffset,
                column_chunk::kColumnIndexLength);
    add_indexes(&Indexes::offsets, column_chunk::kOffsetIndexOffset,
                column_chunk::kOffsetIndexLength);
    const std::string footer = thrift::Serialize(FooterWithGroups(model_, std::move(groups_)));
    const auto length = static_cast<uint32_t>(footer.size());
    return splicer_.Append(tail.append(footer)
                               .append(reinterpret_cast<const char*>(&length), sizeof(length))
                               .append(kMagic));
  }

  Status Verify(FileReader& written) const {
    RC_TRY(splicer_.Verify(written));
    RC_ASSIGN(const Footer footer, Footer::Read(written));
    RC_TRY(Expect(footer.groups().size() == task_.segments.size() &&
                      footer.schema().type == model_.schema().type,
                  "its footer is wrong"));
    const size_t leaves = footer.schema().leaves.size();
    return resources_.pool.ForEach(footer.groups().size() * leaves, [&](size_t i) -> Status {
      const MergeSegment& segment = task_.segments[i / leaves];
      const Chunk chunk = footer.ChunkAt(i / leaves, i % leaves);
      RC_TRY(Expect(chunk.rows == std::ranges::fold_left(
                                      segment.pieces | std::views::transform(&MergePiece::rows), 0L,
                                      std::plus()),
                    "its number of rows is wrong"));
      if (segment.is_copy)
        return chunk.range.length == 0
                   ? Status()
                   : PageStream(written, chunk.range).NextHeader().transform([](const Page&) {});
      Fingerprint found;
      RC_TRY(ReadChunk(chunk, [&](const Slots& slots) {
        found.Add(slots);
        return Status();
      }));
      return Expect(found.value() == fingerprints_[i / leaves][i % leaves],
                    "the values differ from the sources'");
    });
  }

  const MergeTask& task_;
  const TaskResources& resources_;
  const Footer& model_;
  FileWriter& out_;
  Splicer splicer_;
  std::unique_ptr<FileReader> source_;
  std::optional<Footer> source_footer_;
  std::vector<Value> groups_;
  std::vector<Indexes> indexes_;                     // By group, then by leaf.
  std::vector<std::vector<uint64_t>> fingerprints_;  // The same, of encoded groups.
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
