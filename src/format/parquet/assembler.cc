#include "format/parquet/assembler.h"

#include <algorithm>

#include "format/parquet/footer_edit.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

// Between two looks at Ctrl-C.
constexpr int64_t kLongestCopy = int64_t{32} << 20;

}  // namespace

Assembler::Assembler(const Footer& source, const NewSchema& schema, FileWriter& out,
                     Progress& progress)
    : source_(source),
      schema_(schema),
      out_(out),
      progress_(progress),
      position_(std::ssize(kMagic)),
      // Copying the magic too keeps blocks aligned, so that a file system can share them.
      pending_copy_{0, std::ssize(kMagic)} {}

Status Assembler::Write(std::string_view bytes) {
  if (bytes.empty()) return {};
  RC_TRY(FlushCopy());
  position_ += std::ssize(bytes);
  return out_.Append(bytes);
}

Status Assembler::Copy(Range range) {
  if (range.length == 0) return {};
  if (range.offset < 0 || range.length > source_.file().entry().version.size - range.offset) {
    return Damaged(source_.file(), "an index lies outside the file");
  }
  if (range.offset != pending_copy_.end()) {
    RC_TRY(FlushCopy());
    pending_copy_.offset = range.offset;
  }
  pending_copy_.length += range.length;
  position_ += range.length;
  work_.bytes_copied += range.length;
  return {};
}

Status Assembler::FlushCopy() {
  while (pending_copy_.length > 0) {
    RC_TRY(progress_.CheckCancelled());
    const int64_t length = std::min(pending_copy_.length, kLongestCopy);
    RC_TRY(out_.AppendRange(source_.file(), pending_copy_.offset, length));
    progress_.Advance(length);
    pending_copy_ = {pending_copy_.offset + length, pending_copy_.length - length};
  }
  return {};
}

Result<Value> Assembler::PlaceChunk(size_t leaf, NewChunk& chunk) {
  const LeafPlan& plan = schema_.plans[leaf];
  const Chunk source = source_.ChunkAt(groups_.size(), plan.source);
  const bool is_copy = !chunk.pages;
  const int64_t start = position_;
  const int64_t shift = start - (is_copy ? source.range.offset : NewChunk::kStart);
  if (is_copy) {
    RC_TRY(Copy(source.range));
  } else {
    RC_TRY(FlushCopy());
    RC_TRY(chunk.pages->WriteTo(out_));
    position_ += chunk.pages->size();
    work_.bytes_copied += chunk.bytes_copied;
    work_.bytes_encoded += chunk.pages->size() - chunk.bytes_copied;
    if (!plan.added_below) progress_.Advance(source.range.length);
  }
  chunk.pages.reset();
  ++work_.chunks[static_cast<size_t>(chunk.way)];
  moved_ |= !is_copy || shift != 0;
  expectation_.chunks.push_back({plan.source, chunk.way, chunk.fingerprint});
  placed_.push_back({is_copy, shift, std::move(chunk.offset_index), std::move(chunk.column_index)});

  Value entry = is_copy ? source.entry : EntryAround(std::move(chunk.meta), plan, source);
  MoveEntry(entry, schema_.schema.leaves[leaf].path, shift, position_ - start);
  return entry;
}

Status Assembler::AddGroup(std::span<NewChunk> chunks) {
  const int64_t start = position_;
  std::vector<Value> entries;
  for (size_t leaf = 0; leaf < chunks.size(); ++leaf) {
    RC_ASSIGN(entries.emplace_back(), PlaceChunk(leaf, chunks[leaf]));
  }
  data_end_ = position_;
  for (size_t leaf = 0; leaf < chunks.size(); ++leaf) {
    const int64_t filter_start = position_;
    RC_TRY(Write(chunks[leaf].bloom_filter));
    SetRange(*entries[leaf].Find(column_chunk::kMeta), chunk_meta::kBloomOffset,
             chunk_meta::kBloomLength, filter_start, position_);
  }
  const Value& old_group = source_.groups()[groups_.size()];
  work_.rows += old_group[row_group::kRows].number;
  RC_ASSIGN(Value group, NewRowGroup(source_, old_group, schema_, std::move(entries),
                                     {start, data_end_ - start}, moved_));
  groups_.push_back(std::move(group));
  // Left pending, a long copy would not overlap the making of the next chunks.
  return moved_ ? FlushCopy() : Status();
}

Status Assembler::WriteBloomFilter(const Chunk& source, Placed& placed, Value& entry) {
  if (!placed.is_copy) return {};
  RC_ASSIGN(const auto filter, source.BloomFilter());
  const int64_t start = position_;
  if (filter) RC_TRY(Copy(*filter));
  SetRange(*entry.Find(column_chunk::kMeta), chunk_meta::kBloomOffset, chunk_meta::kBloomLength,
           start, position_);
  return {};
}

Status Assembler::WriteColumnIndex(const Chunk& source, Placed& placed, Value& entry) {
  const int64_t start = position_;
  RC_TRY(placed.is_copy ? Copy(source.ColumnIndex().value_or(Range()))
                        : Write(placed.column_index));
  SetRange(entry, column_chunk::kColumnIndexOffset, column_chunk::kColumnIndexLength, start,
           position_);
  return {};
}

Status Assembler::WriteOffsetIndex(const Chunk& source, Placed& placed, Value& entry) {
  const int64_t start = position_;
  if (placed.is_copy && placed.shift == 0) {
    RC_TRY(Copy(source.OffsetIndex().value_or(Range())));
  } else if (placed.is_copy) {
    RC_ASSIGN(placed.offset_index, ReadIndex(source.file, source.OffsetIndex()));
  }
  if (placed.offset_index) {
    if (Value* pages = placed.offset_index->Find(offset_index::kPages)) {
      for (Value& page : pages->items) ShiftOffset(page, offset_index::kOffset, placed.shift);
    }
    RC_TRY(Write(thrift::Serialize(*placed.offset_index)));
    placed.offset_index.reset();
  }
  SetRange(entry, column_chunk::kOffsetIndexOffset, column_chunk::kOffsetIndexLength, start,
           position_);
  return {};
}

Status Assembler::Finish(Value key_values) {
  for (const auto write :
       {&Assembler::WriteBloomFilter, &Assembler::WriteColumnIndex, &Assembler::WriteOffsetIndex}) {
    auto placed = placed_.begin();
    for (size_t group = 0; group < groups_.size(); ++group) {
      auto& entries = groups_[group].Find(row_group::kColumns)->items;
      for (size_t leaf = 0; leaf < entries.size(); ++leaf) {
        const Chunk source = source_.ChunkAt(group, schema_.plans[leaf].source);
        RC_TRY((this->*write)(source, *placed++, entries[leaf]));
      }
    }
  }
  RC_TRY(Write(
      FileEnd(NewFooter(source_, schema_, std::move(groups_), std::move(key_values), moved_))));
  expectation_.size = position_;
  return {};
}

}  // namespace recolumn::parquet_format
