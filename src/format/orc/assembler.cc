#include "format/orc/assembler.h"

#include <ranges>
#include <utility>

#include "format/orc/fields.h"
#include "format/orc/merge_statistics.h"

namespace recolumn::orc_format {
namespace {

constexpr std::string_view kMagic = "ORC";

}  // namespace

Status Assembler::Copy(int64_t offset, int64_t length) {
  if (length == 0) return {};
  if (pending_ && pending_->source_offset + pending_->length != offset) RC_TRY(FlushCopy());
  if (!pending_) pending_ = {offset, expectation_.size, 0};
  pending_->length += length;
  expectation_.size += length;
  work_.bytes_copied += length;
  return {};
}

Status Assembler::FlushCopy() {
  if (!pending_) return {};
  const Expectation::Copy& copy =
      expectation_.copies.emplace_back(*std::exchange(pending_, std::nullopt));
  return out_.AppendRange(source_, copy.source_offset, copy.length);
}

Status Assembler::Append(std::string_view bytes) {
  RC_TRY(FlushCopy());
  expectation_.size += std::ssize(bytes);
  return out_.Append(bytes);
}

Status Assembler::Start() {
  return Copy(0, types_.keeps_stripes ? file_.tail.content_end : std::ssize(kMagic));
}

Status Assembler::AddStreams(const Stripe& stripe, const NewColumns& made, bool is_index,
                             std::vector<Message>& entries) {
  std::vector<std::optional<uint64_t>> new_ids(types_.stored_columns);
  for (uint64_t id = 0; id < types_.copied.size(); ++id) {
    if (types_.copied[id]) new_ids[*types_.copied[id]] = id;
  }
  for (const Stream& stream : stripe.streams) {
    if (stream.is_index != is_index || !new_ids[stream.column]) continue;
    RC_TRY(Copy(stream.offset, stream.length));
    entries.emplace_back(stream.entry).Set(stream::kColumn, *new_ids[stream.column]);
  }
  for (const auto& [id, column] : made) {
    for (const NewStream& stream : column->streams) {
      if (stream.is_index != is_index) continue;
      RC_TRY(Append(stream.bytes));
      work_.bytes_encoded += std::ssize(stream.bytes);
      entries.emplace_back()
          .Set(stream::kKind, stream.kind)
          .Set(stream::kColumn, id)
          .Set(stream::kLength, stream.bytes.size());
    }
  }
  return {};
}

std::vector<Message> Assembler::Renumbered(std::span<const Message> stored,
                                           const std::map<uint64_t, Message>& made) const {
  std::vector<Message> all;
  for (uint64_t id = 0; stored.size() == types_.stored_columns && id < types_.copied.size(); ++id) {
    all.push_back(types_.copied[id] ? stored[*types_.copied[id]] : made.at(id));
  }
  return all;
}

Status Assembler::AddStripe(const Stripe& stripe, std::span<const Recoded> recoded) {
  progress_.Advance(stripe.offset - std::exchange(advanced_, stripe.offset));
  NewColumns made;
  bool has_new_timestamps = false;
  auto& fingerprints = expectation_.fingerprints.emplace_back();
  for (const auto& [recoding, result] : std::views::zip(types_.recodings, recoded)) {
    fingerprints.push_back(result.fingerprint);
    for (uint64_t id = recoding.target; const NewColumn& column : result.columns)
      made[id++] = &column;
    has_new_timestamps |=
        recoding.kind == Recoding::Kind::kEncode && recoding.to.kind == TypeKind::kTimestamp;
    if (recoding.kind == Recoding::Kind::kProveNull) continue;
    ++work_.chunks[std::to_underlying(recoding.Encodes() ? Way::kGeneral : Way::kAnnotation)];
  }
  work_.rows += stripe.rows;
  if (types_.keeps_stripes) return {};

  const int64_t start = expectation_.size;
  std::vector<Message> entries;
  RC_TRY(AddStreams(stripe, made, /*is_index=*/true, entries));
  const int64_t index_end = expectation_.size;
  RC_TRY(AddStreams(stripe, made, /*is_index=*/false, entries));
  const int64_t streams_end = expectation_.size;

  std::map<uint64_t, Message> encodings;
  auto& statistics = new_statistics_.emplace_back();
  for (const auto& [id, column] : made) {
    encodings[id] = column->encoding;
    statistics[id] = column->statistics;
  }
  Message own = stripe.footer;
  own.SetChildren(stripe_footer::kStreams, entries)
      .SetChildren(stripe_footer::kEncodings, Renumbered(stripe.encodings, encodings));
  // No clock of UTC skips a time, so it is the zone wherever no other timestamps decide.
  if (has_new_timestamps && !types_.keeps_timestamps) own.SetBytes(stripe_footer::kZone, "GMT");
  RC_TRY(Append(file_.tail.compression.Pack(own.Serialize())));
  stripe_entries_.emplace_back(stripe.entry)
      .Set(stripe_entry::kOffset, start)
      .Set(stripe_entry::kIndexLength, index_end - start)
      .Set(stripe_entry::kDataLength, streams_end - index_end)
      .Set(stripe_entry::kFooterLength, expectation_.size - streams_end);
  return {};
}

Status Assembler::Finish(Tail tail) {
  data_end_ = expectation_.size;
  RC_ASSIGN(auto by_stripe, file_.tail.ReadStripeStatistics(source_));
  tail.footer.SetChildren(footer::kTypes, types_.entries);
  if (!types_.keeps_stripes) {
    if (by_stripe.size() != new_statistics_.size()) by_stripe.clear();
    for (size_t i = 0; i < by_stripe.size(); ++i)
      by_stripe[i] = Renumbered(by_stripe[i], new_statistics_[i]);
    std::map<uint64_t, Message> merged;
    for (uint64_t id = 0; id < types_.copied.size(); ++id) {
      if (types_.copied[id]) continue;
      std::vector<Message> parts;
      parts.reserve(new_statistics_.size());
      for (const auto& stripe : new_statistics_) parts.push_back(stripe.at(id));
      RC_ASSIGN(merged[id], MergeStatistics(parts));
    }
    RC_ASSIGN(const std::vector<Message> stored, tail.footer.Children(footer::kStatistics));
    tail.footer.SetChildren(footer::kStatistics, Renumbered(stored, merged));
    tail.footer.SetChildren(footer::kStripes, stripe_entries_)
        .Set(footer::kContentLength, data_end_);
  }
  progress_.Advance(source_.entry().version.size - advanced_);
  return Append(tail.Serialize(by_stripe));
}

}  // namespace recolumn::orc_format
