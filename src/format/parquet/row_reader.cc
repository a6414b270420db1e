#include "format/parquet/row_reader.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "format/output.h"
#include "format/parquet/chunk_reader.h"
#include "format/parquet/leaf_cursor.h"

namespace recolumn::parquet_format {
namespace {

constexpr int64_t kMostBatchRows = 8192;
constexpr int64_t kBatchBytes = int64_t{4} << 20;

class RowReader final : public RowSource {
 public:
  RowReader(Footer footer, std::vector<size_t> wanted, WorkerPool& pool)
      : footer_(std::move(footer)), wanted_(std::move(wanted)), pool_(pool) {}

  Result<bool> Next(RowBatch& batch) override {
    while (left_ == 0) {
      if (group_ == footer_.groups().size()) return false;
      RC_TRY(OpenGroup());
    }
    const Schema& schema = footer_.schema();
    batch.rows = std::min(left_, batch_rows_);
    batch.columns.resize(schema.type.children.size());
    const auto read = [&](size_t turn) {
      const size_t i = wanted_[turn];
      batch.columns[i].Reset(schema.type.children[i].type);
      return Assemble(schema.root.children[i], schema.type.children[i].type, {}, batch.rows,
                      batch.rows, batch.columns[i]);
    };
    RC_TRY(pool_.ForEach(wanted_.size(), read));
    batch.numbers.resize(batch.rows);
    std::iota(batch.numbers.begin(), batch.numbers.end(), row_ + 1);
    row_ += batch.rows;
    left_ -= batch.rows;
    return true;
  }

  int64_t position() const override {
    return static_cast<int64_t>(static_cast<double>(row_) / std::max<int64_t>(footer_.rows(), 1) *
                                footer_.file().entry().version.size);
  }

 private:
  Status OpenGroup() {
    const Schema& schema = footer_.schema();
    cursors_.clear();
    cursors_.resize(schema.leaves.size());
    for (const size_t column : wanted_) {
      const size_t first = schema.root.children[column].first_leaf;
      const size_t end = first + CountLeaves(schema.type.children[column].type);
      for (size_t leaf = first; leaf < end; ++leaf) {
        const Chunk chunk = footer_.ChunkAt(group_, leaf);
        RC_ASSIGN(auto reader, ChunkReader::Open(chunk));
        cursors_[leaf] = std::make_unique<LeafCursor>(std::move(reader), chunk.leaf.levels);
      }
    }
    const thrift::Value& group = footer_.groups()[group_];
    if (!schema.leaves.empty()) left_ = footer_.ChunkAt(group_, 0).rows;
    const int64_t row_bytes =
        group[row_group::kUncompressedSize].number / std::max<int64_t>(left_, 1);
    batch_rows_ =
        std::clamp<int64_t>(kBatchBytes / std::max<int64_t>(row_bytes, 1), 1, kMostBatchRows);
    ++group_;
    return {};
  }

  // A slot starts an entry of the field if it reaches the levels of `above`. The first leaf below a
  // field tells its NULLs and lengths, and the others have to agree.
  Status Assemble(const SchemaField& field, const Type& type, Levels above, int64_t rows,
                  std::optional<size_t> entries, Column& out) {
    const thrift::Value& element = footer_.tree()[file_meta::kSchema].items[field.element];
    Levels own = above;
    if (element[element::kRepetition].number == repetition::kOptional) ++own.definition;
    Levels inner = own;
    if (type.IsNested() && type.kind != TypeKind::kStruct) {
      ++inner.definition;
      ++inner.repetition;
    }
    if (CountLeaves(type) == 0) return Damaged(footer_.file(), "it has a struct with no field");
    if (!type.IsNested()) RC_TRY(cursors_[field.first_leaf]->Take(rows, out.values));
    for (size_t i = 0; i < field.children.size(); ++i) {
      RC_TRY(Assemble(field.children[i], type.children[i].type, inner, rows, std::nullopt,
                      out.children[i]));
    }
    CountEntries(cursors_[field.first_leaf]->taken(), above, own, inner, out);
    const size_t below = inner == own
                             ? out.CountPresent()
                             : std::accumulate(out.lengths.begin(), out.lengths.end(), size_t{0});
    if (!type.IsNested() && type.kind != TypeKind::kVoid && out.values.size() != below)
      return Damaged(footer_.file(), "a column's levels do not fit its values");
    const auto agrees = [&](const Column& child) { return child.size == below; };
    if (out.size == entries.value_or(out.size) && std::ranges::all_of(out.children, agrees))
      return {};
    return Damaged(footer_.file(), "its columns disagree on their nesting");
  }

  static void CountEntries(const Slots& slots, Levels above, Levels own, Levels inner,
                           Column& out) {
    if (inner == own && slots.repetition.empty() &&
        (slots.definition.empty() ||
         std::cmp_equal(CountLevel(slots.definition, own.definition), slots.count))) {
      out.size = slots.count;
      return;
    }
    for (size_t slot = 0; slot < slots.count; ++slot) {
      const int16_t definition = slots.DefinitionAt(slot);
      const int16_t repetition = slots.RepetitionAt(slot);
      if (definition < above.definition || repetition > inner.repetition) continue;
      if (repetition <= above.repetition) {
        out.AddEntry(definition >= own.definition);
        if (inner != own && definition >= own.definition) out.lengths.push_back(0);
      }
      if (!out.lengths.empty() && definition >= inner.definition) ++out.lengths.back();
    }
  }

  Footer footer_;
  std::vector<size_t> wanted_;
  WorkerPool& pool_;
  std::vector<std::unique_ptr<LeafCursor>> cursors_;  // By leaf, of the wanted columns.
  size_t group_ = 0;
  int64_t row_ = 0;
  int64_t left_ = 0;  // Rows of the open group.
  int64_t batch_rows_ = 0;
};

}  // namespace

Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const Type& schema,
                                            const std::vector<size_t>& wanted, WorkerPool& pool) {
  RC_ASSIGN(Footer footer, Footer::Read(file, Footer::ForPages));
  if (footer.schema().type != schema) return ChangedSincePlanned();
  return std::make_unique<RowReader>(std::move(footer), wanted, pool);
}

}  // namespace recolumn::parquet_format
