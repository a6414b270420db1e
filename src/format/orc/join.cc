#include "format/orc/join.h"

#include <ranges>

#include "format/orc/fields.h"
#include "format/orc/merge_statistics.h"
#include "format/orc/stripe.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

struct Side {
  FileReader* file = nullptr;
  Tail tail;
  std::vector<Message> types;
  uint64_t shift = 0;  // Of its columns' ids. The root, which is 0, is shared.
  Stripe stripe;
};

Result<std::vector<Side>> Open(const BandFiles& files) {
  std::vector<Side> sides;
  uint64_t shift = 0;
  for (const auto& file : files) {
    Side& side = sides.emplace_back(Side{.file = file.get(), .shift = shift});
    RC_ASSIGN(side.tail, Tail::Read(*file));
    RC_ASSIGN(side.types, side.tail.footer.Children(footer::kTypes));
    RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(side.tail));
    if (!stripes.empty()) {
      RC_ASSIGN(side.stripe, ReadStripe(*file, side.tail, stripes.front(), side.types.size()));
    }
    RC_TRY(Expect(stripes.size() <= 1 && side.stripe.rows == sides.front().stripe.rows,
                  "its columns differ in their rows"));
    shift += side.types.size() - 1;
  }
  return sides;
}

// Appends a side's messages, one for each of its columns, without a second root.
void Extend(std::vector<Message>& all, const std::vector<Message>& own) {
  all.append_range(own | std::views::drop(all.empty() ? 0 : 1));
}

std::vector<Message> TypesOf(std::vector<Side> sides) {
  std::vector<Message> types;
  std::vector<uint64_t> columns;
  std::vector<std::string> names;
  for (Side& side : sides) {
    for (Message& type : side.types) {
      std::vector<uint64_t> children = type.Numbers(type_entry::kChildren);
      for (uint64_t& id : children) id += side.shift;
      if (!children.empty()) type.SetNumbers(type_entry::kChildren, children);
    }
    columns.append_range(side.types.front().Numbers(type_entry::kChildren));
    names.append_range(side.types.front().Texts(type_entry::kNames));
    Extend(types, side.types);
  }
  types.front().SetNumbers(type_entry::kChildren, columns).SetTexts(type_entry::kNames, names);
  return types;
}

Result<std::vector<Message>> StatisticsOf(std::span<const Side> sides) {
  std::vector<Message> all;
  for (const Side& side : sides) {
    RC_ASSIGN(const std::vector<Message> own, side.tail.footer.Children(footer::kStatistics));
    Extend(all, own);
  }
  return all;
}

// Gives the stripe's entry in the file's footer.
Result<Message> WriteStripe(std::span<const Side> sides, Splicer& out) {
  Message entry = sides.front().stripe.entry;
  entry.Set(stripe_entry::kOffset, out.position());
  std::vector<Message> streams;
  for (const bool is_index : {true, false}) {
    const int64_t start = out.position();
    for (const Side& side : sides) {
      for (const Stream& stream : side.stripe.streams) {
        if (stream.is_index != is_index || (stream.column == 0 && side.shift > 0)) continue;
        RC_TRY(out.Copy(*side.file, stream.offset, stream.length));
        streams.emplace_back(stream.entry).Set(stream::kColumn, stream.column + side.shift);
      }
    }
    entry.Set(is_index ? stripe_entry::kIndexLength : stripe_entry::kDataLength,
              out.position() - start);
  }
  std::vector<Message> encodings;
  for (const Side& side : sides) Extend(encodings, side.stripe.encodings);
  Message own = sides.front().stripe.footer;
  own.SetChildren(stripe_footer::kStreams, streams)
      .SetChildren(stripe_footer::kEncodings, encodings);
  const std::string packed = sides.front().tail.compression.Pack(own.Serialize());
  RC_TRY(out.Append(packed));
  return entry.Set(stripe_entry::kFooterLength, packed.size());
}

}  // namespace

Status BandJoiner::Add(const BandFiles& files) {
  if (!tail_) RC_TRY(out_.Append("ORC"));
  RC_ASSIGN(std::vector<Side> sides, Open(files));
  RC_ASSIGN(std::vector<Message> statistics, StatisticsOf(sides));
  if (sides.front().stripe.rows > 0) {
    rows_ += sides.front().stripe.rows;
    RC_ASSIGN(entries_.emplace_back(), WriteStripe(sides, out_));
    by_stripe_.push_back(statistics);
  }
  if (tail_) return {};
  tail_ = sides.front().tail;
  // The library does not say which calendar it counts in.
  tail_->footer.SetChildren(footer::kTypes, TypesOf(std::move(sides)))
      .SetChildren(footer::kStatistics, statistics)
      .Set(footer::kCalendar, footer::kProleptic);
  return {};
}

Status BandJoiner::Finish() {
  if (!tail_) return Fail(ErrorKind::kInternal, "an ORC file has no columns to join");
  if (!by_stripe_.empty()) {
    RC_ASSIGN(const std::vector<Message> statistics, MergeStripes(by_stripe_));
    tail_->footer.SetChildren(footer::kStatistics, statistics);
  }
  tail_->footer.SetChildren(footer::kStripes, entries_)
      .Set(footer::kRows, rows_)
      .Set(footer::kContentLength, out_.position());
  return out_.Append(tail_->Serialize(by_stripe_));
}

Status JoinBands(std::span<const BandFiles> groups, Splicer& out) {
  BandJoiner joiner(out);
  for (const BandFiles& files : groups) RC_TRY(joiner.Add(files));
  return joiner.Finish();
}

}  // namespace recolumn::orc_format
