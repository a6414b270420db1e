#include "format/orc/recode.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>

#include "base/text.h"
#include "format/leaf_converter.h"
#include "format/orc/column_reader.h"
#include "format/orc/fields.h"
#include "format/orc/timestamps.h"

namespace recolumn::orc_format {
namespace {

constexpr uint64_t kMostBloomHashes = 20;

Result<int> BloomHashesOf(const RecodeJob& job) {
  for (const Stream& stream : job.stripe.streams) {
    const bool is_bloom = stream.kind == orc::StreamKind_BLOOM_FILTER ||
                          stream.kind == orc::StreamKind_BLOOM_FILTER_UTF8;
    if (!is_bloom || stream.column != job.recoding.source ||
        job.recoding.kind == Recoding::Kind::kAdd)
      continue;
    RC_ASSIGN(const Message index,
              job.file.tail.ReadMessage(job.source, stream.offset, stream.length));
    RC_ASSIGN(const Message filter, Message::Parse(index.Bytes(bloom_index::kFilters)));
    return std::min(filter.Number(bloom_index::kHashes), kMostBloomHashes);
  }
  return 0;
}

Result<StripeHabits> HabitsOf(const RecodeJob& job) {
  StripeHabits habits{job.file.tail.compression, job.file.reader->getFormatVersion()};
  if (std::ranges::any_of(job.stripe.streams, &Stream::is_index))
    habits.stride = job.file.reader->getRowIndexStride();
  const std::string_view zone = job.stripe.footer.Bytes(stripe_footer::kZone);
  const bool is_zoned =
      job.recoding.to.kind == TypeKind::kTimestamp && job.recoding.kind == Recoding::Kind::kEncode;
  if (is_zoned && job.types.keeps_timestamps && !IsUtc(zone)) habits.zone = zone;
  RC_ASSIGN(habits.bloom_hashes, BloomHashesOf(job));
  return habits;
}

class Recoder {
 public:
  Recoder(const RecodeJob& job, StripeHabits habits)
      : job_(job),
        recoding_(job.recoding),
        habits_(std::move(habits)),
        log_(job.source.entry().path, job.resources.listener) {}

  Result<Recoded> Run(bool encodes) {
    const bool adds = recoding_.kind == Recoding::Kind::kAdd;
    if (!adds) RC_TRY(MakeConverter());
    ColumnReader reader(job_.file, recoding_.source, job_.stripe.offset, /*shallow=*/adds);

    const bool is_nested =
        !IsAtTop() || std::ranges::any_of(job_.stripe.streams, [](const Stream& stream) {
          return stream.column == 0 && !stream.is_index;
        });
    std::optional<ColumnEncoder> encoder;
    if (encodes && recoding_.Encodes()) encoder.emplace(recoding_.to, is_nested, habits_);
    ColumnFingerprint fingerprint;
    while (reader.Next()) {
      RC_TRY(job_.resources.progress.CheckCancelled());
      RC_TRY(adds ? MakeNulls(reader) : Convert(reader));
      if (!encodes || log_.has_refused()) continue;
      fingerprint.Add(column_, recoding_.to);
      if (!encoder) continue;
      if (!habits_.zone.empty()) CountInZone();
      encoder->Add(column_, adds ? counts_ : reader.counts(), reader.rows());
    }
    Recoded recoded{.fingerprint = fingerprint.value()};
    if (encoder && !log_.has_refused()) {
      RC_ASSIGN(recoded.columns, encoder->Finish());
    }
    recoded.rejections = std::move(log_.tally());
    return recoded;
  }

 private:
  [[nodiscard]] bool IsAtTop() const {
    // The source of an added field is the struct that takes it.
    if (recoding_.kind == Recoding::Kind::kAdd) return recoding_.source == 0;
    const orc::Type& root = job_.file.reader->getType();
    return std::ranges::any_of(
        std::views::iota(uint64_t{0}, root.getSubtypeCount()),
        [&](uint64_t index) { return root.getSubtype(index)->getColumnId() == recoding_.source; });
  }

  Status MakeConverter() {
    RC_ASSIGN(auto cast, Cast::Make(recoding_.from, recoding_.casts, recoding_.options));
    RC_ASSIGN(cast, WithinLimits(std::move(cast), recoding_.to, habits_.zone));
    RC_ASSIGN(zone_, casting::Zone::Load(habits_.zone));
    converter_.emplace(recoding_.name, recoding_.from, recoding_.to, std::move(cast));
    return {};
  }

  Status MakeNulls(const ColumnReader& parent) {
    counts_ = CountsBelow(parent.counts(), parent.column(), TypeKind::kStruct, 0);
    column_.Reset(recoding_.to, parent.column().CountPresent());
    return {};
  }

  Status Convert(const ColumnReader& reader) {
    numbers_.resize(reader.rows());
    std::iota(numbers_.begin(), numbers_.end(), reader.first_row() + 1);
    return converter_->Convert(reader.column(), {numbers_, reader.counts(), reader.keyed_map()},
                               column_, log_);
  }

  void CountInZone() {
    for (Int128& value : column_.values.wide_ints) value = *InstantIn(zone_, value);
  }

  const RecodeJob& job_;
  const Recoding& recoding_;
  StripeHabits habits_;
  RejectionLog log_;
  casting::Zone zone_;
  std::optional<LeafConverter> converter_;
  Column column_;
  Counts counts_;
  std::vector<int64_t> numbers_;
};

}  // namespace

Result<Recoded> Recode(const RecodeJob& job, bool encodes) {
  return Guarded(job.source, [&]() -> Result<Recoded> {
    RC_ASSIGN(StripeHabits habits, HabitsOf(job));
    return Recoder(job, std::move(habits)).Run(encodes);
  });
}

}  // namespace recolumn::orc_format
