#include "format/parquet/group_splicer.h"

#include <algorithm>
#include <ranges>

#include "format/output.h"
#include "format/parquet/footer_edit.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;

Result<std::vector<Footer>> FootersOf(const BandFiles& files) {
  std::vector<Footer> footers;
  for (const auto& file : files) {
    RC_ASSIGN(Footer footer, Footer::Read(*file));
    footers.push_back(std::move(footer));
  }
  return footers;
}

// A file with the columns of all the bands, and no rows.
Result<std::string> EmptyFileLike(const BandFiles& files) {
  RC_ASSIGN(const std::vector<Footer> bands, FootersOf(files));
  Value tree = FooterWithGroups(bands.front(), {});
  std::vector<Value> elements = {tree[file_meta::kSchema].items.front()};
  std::vector<Value> orders;
  int64_t columns = 0;
  for (const Footer& band : bands) {
    const std::vector<Value>& own = band.tree()[file_meta::kSchema].items;
    columns += own.front()[element::kChildren].number;
    elements.append_range(own | std::views::drop(1));
    orders.append_range(band.tree()[file_meta::kColumnOrders].items);
  }
  elements.front().Set(element::kChildren, thrift::I32(columns));
  tree.Set(file_meta::kSchema, thrift::List(thrift::Kind::kStruct, std::move(elements)))
      .Set(file_meta::kColumnOrders, thrift::List(thrift::Kind::kStruct, std::move(orders)));
  return std::string(kMagic) + FileEnd(tree);
}

}  // namespace

Status GroupSplicer::AddGroup(std::span<const Footer> bands, size_t index) {
  Value group = bands.front().groups()[index];
  std::vector<Chunk> chunks;
  int64_t uncompressed = 0;
  for (const Footer& band : bands) {
    uncompressed += band.groups()[index][row_group::kUncompressedSize].number;
    for (size_t leaf = 0; leaf < band.schema().leaves.size(); ++leaf)
      chunks.push_back(band.ChunkAt(index, leaf));
  }
  const int64_t start = out_.position();
  std::vector<Value> entries;
  for (const auto& [chunk, leaf] : std::views::zip(chunks, model_.schema().leaves)) {
    const int64_t shift = out_.position() - chunk.range.offset;
    RC_TRY(out_.Copy(chunk.file, chunk.range.offset, chunk.range.length));
    MoveEntry(entries.emplace_back(chunk.entry), leaf.path, shift, chunk.range.length);
    RC_TRY(KeepIndexes(chunk, shift));
  }
  MoveGroup(group, {start, out_.position() - start});
  for (const auto& [chunk, entry] : std::views::zip(chunks, entries)) {
    RC_ASSIGN(const auto filter, chunk.BloomFilter());
    if (!filter) continue;
    SetRange(*entry.Find(column_chunk::kMeta), chunk_meta::kBloomOffset, chunk_meta::kBloomLength,
             out_.position(), out_.position() + filter->length);
    RC_TRY(out_.Copy(chunk.file, filter->offset, filter->length));
  }
  group.Set(row_group::kColumns, thrift::List(thrift::Kind::kStruct, std::move(entries)))
      .Set(row_group::kUncompressedSize, thrift::I64(uncompressed));
  groups_.push_back(std::move(group));
  return out_.Flush();
}

Status GroupSplicer::KeepIndexes(const Chunk& chunk, int64_t shift) {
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

Status GroupSplicer::WriteTail() {
  std::string tail;
  const auto add_indexes = [&](std::string Indexes::* which, FieldId offset, FieldId length) {
    auto indexes = indexes_.begin();
    for (Value& group : groups_) {
      for (Value& entry : group.Find(row_group::kColumns)->items) {
        const int64_t start = out_.position() + std::ssize(tail);
        tail += (*indexes++).*which;
        SetRange(entry, offset, length, start, out_.position() + std::ssize(tail));
      }
    }
  };
  add_indexes(&Indexes::column, column_chunk::kColumnIndexOffset, column_chunk::kColumnIndexLength);
  add_indexes(&Indexes::offsets, column_chunk::kOffsetIndexOffset,
              column_chunk::kOffsetIndexLength);
  return out_.Append(tail.append(FileEnd(FooterWithGroups(model_, std::move(groups_)))));
}

Status JoinBands(std::span<const BandFiles> groups, Splicer& out) {
  RC_ASSIGN(std::string bytes, EmptyFileLike(groups.front()));
  MemoryFile empty(FileEntry{.version = {std::ssize(bytes)}}, bytes);
  RC_ASSIGN(const Footer model, Footer::Read(empty));
  GroupSplicer splicer(model, out);
  RC_TRY(out.Append(kMagic));
  for (const BandFiles& files : groups) {
    RC_ASSIGN(const std::vector<Footer> bands, FootersOf(files));
    const auto fits = [&](const Footer& band) {
      return band.rows() == bands.front().rows() && band.groups().size() <= 1;
    };
    RC_TRY(Expect(std::ranges::all_of(bands, fits), "its columns differ in their rows"));
    if (bands.front().rows() > 0) RC_TRY(splicer.AddGroup(bands, 0));
  }
  return splicer.WriteTail();
}

}  // namespace recolumn::parquet_format
