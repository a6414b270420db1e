#include "format/orc/stripe.h"

#include "format/orc/fields.h"
#include "model/value_batch.h"

namespace recolumn::orc_format {

Result<std::vector<Stripe>> ListStripes(const Tail& tail) {
  RC_ASSIGN(std::vector<Message> entries, tail.footer.Children(footer::kStripes));
  std::vector<Stripe> stripes;
  int64_t rows = 0;
  for (Message& entry : entries) {
    UInt128 end = 0;
    for (const int id : {stripe_entry::kOffset, stripe_entry::kIndexLength,
                         stripe_entry::kDataLength, stripe_entry::kFooterLength}) {
      end += entry.Number(id);
    }
    const uint64_t own_rows = entry.Number(stripe_entry::kRows);
    if (end > static_cast<uint64_t>(tail.content_end) || own_rows > UINT32_MAX)
      return Damaged("a stripe lies outside the file");
    const int64_t offset = entry.Number(stripe_entry::kOffset);
    stripes.push_back({.entry = std::move(entry),
                       .offset = offset,
                       .first_row = rows,
                       .rows = static_cast<int64_t>(own_rows)});
    rows += own_rows;
  }
  return stripes;
}

Result<Stripe> ReadStripe(FileReader& file, const Tail& tail, Stripe listed, size_t columns) {
  const int64_t index_end = listed.offset + listed.entry.Number(stripe_entry::kIndexLength);
  const int64_t data_end = index_end + listed.entry.Number(stripe_entry::kDataLength);
  RC_ASSIGN(listed.footer,
            tail.ReadMessage(file, data_end, listed.entry.Number(stripe_entry::kFooterLength)));
  RC_ASSIGN(listed.encodings, listed.footer.Children(stripe_footer::kEncodings));
  RC_ASSIGN(std::vector<Message> entries, listed.footer.Children(stripe_footer::kStreams));
  if (listed.encodings.size() != columns) return Damaged("a stripe does not fit the schema");
  int64_t offset = listed.offset;
  for (Message& entry : entries) {
    const uint64_t kind = entry.Number(stream::kKind);
    const uint64_t column = entry.Number(stream::kColumn);
    const uint64_t length = entry.Number(stream::kLength);
    if (column >= columns || std::cmp_greater(length, data_end - offset))
      return Damaged("a stream lies outside its stripe");
    listed.streams.push_back(
        {std::move(entry), kind, column, offset, static_cast<int64_t>(length), offset < index_end});
    offset += length;
  }
  return listed;
}

int64_t LengthOf(const Stripe& stripe) {
  const Message& entry = stripe.entry;
  return static_cast<int64_t>(entry.Number(stripe_entry::kIndexLength) +
                              entry.Number(stripe_entry::kDataLength) +
                              entry.Number(stripe_entry::kFooterLength));
}

}  // namespace recolumn::orc_format
