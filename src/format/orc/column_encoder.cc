#include "format/orc/column_encoder.h"

#include <algorithm>
#include <cmath>
#include <orc/OrcFile.hh>

#include "format/orc/batches.h"
#include "format/orc/column_reader.h"
#include "format/orc/fields.h"
#include "format/orc/plain_chunks.h"
#include "format/orc/stripe.h"
#include "format/orc/types.h"
#include "format/orc/writer_options.h"

namespace recolumn::orc_format {

ColumnEncoder::ColumnEncoder(const Type& type, bool is_nested, StripeHabits habits)
    : is_nested_(is_nested), habits_(std::move(habits)) {
  // A field's streams do not depend on what is above it, but for how many entries each row has.
  type_ = LibraryTypeOf(Type::Struct({{"field", is_nested ? Type::Array(type) : type}}));
  orc::WriterOptions options = WriterOptionsFor(habits_.compression);
  options.setRowIndexStride(habits_.stride).setFileVersion(habits_.version);
  if (!habits_.zone.empty()) options.setTimezoneName(habits_.zone);
  if (habits_.bloom_hashes > 0) {
    options.setColumnsUseBloomFilter({is_nested ? 2U : 1U})
        .setBloomFilterFPP(std::ldexp(1, -habits_.bloom_hashes));
  }
  writer_ = orc::createWriter(*type_, &stream_, options);
  batch_ = writer_->createRowBatch(1);
}

ColumnEncoder::~ColumnEncoder() = default;

void ColumnEncoder::Add(const Column& column, const Counts& counts, size_t rows) {
  // The library would read past the values, as where a damaged index hides that rows are NULL.
  const size_t entries =
      is_nested_ && !counts.empty() ? std::ranges::fold_left(counts, size_t{0}, std::plus()) : rows;
  if (column.size != entries) throw orc::ParseError("a column does not have a value for each row");
  orc::ColumnVectorBatch* field = &StartStruct(*batch_, rows, 0);
  const orc::Type* type = type_->getSubtype(0);
  if (is_nested_) {
    auto& lists = dynamic_cast<orc::ListVectorBatch&>(*field);
    StartWithoutNulls(lists, rows);
    int64_t* offsets = lists.offsets.data();
    offsets[0] = 0;
    for (size_t row = 0; row < rows; ++row)
      offsets[row + 1] = offsets[row] + (counts.empty() ? 1 : counts[row]);
    field = lists.elements.get();
    type = type->getSubtype(0);
  }
  FillBatch(*type, column, *field);
  writer_->add(*batch_);
}

Result<std::vector<NewColumn>> ColumnEncoder::Finish() {
  writer_->close();
  writer_.reset();
  const size_t first = is_nested_ ? 2 : 1;
  const size_t count = type_->getMaximumColumnId() + 1;
  std::vector<NewColumn> columns(count - first);
  RC_ASSIGN(const Tail tail, Tail::Read(file_));
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(tail));
  if (stripes.empty()) return columns;
  RC_ASSIGN(const Stripe stripe, ReadStripe(file_, tail, stripes.front(), count));
  RC_ASSIGN(const std::vector<Message> statistics, tail.footer.Children(footer::kStatistics));
  for (const Stream& stream : stripe.streams) {
    if (stream.column < first) continue;
    columns[stream.column - first].streams.push_back(
        {stream.kind, stream.is_index,
         std::string(file_.bytes().substr(stream.offset, stream.length))});
  }
  for (size_t id = first; id < count; ++id) {
    NewColumn& column = columns[id - first];
    column.encoding = stripe.encodings[id];
    column.statistics = statistics.at(id);
    if (!habits_.compression.CanCompress())
      RC_TRY(WrapInChunks(column, FindColumn(*type_, id)->getKind(), habits_.compression));
  }
  return columns;
}

}  // namespace recolumn::orc_format
