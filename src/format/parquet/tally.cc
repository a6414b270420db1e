#include "format/parquet/tally.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "format/parquet/plain.h"

namespace recolumn::parquet_format {
namespace {

// Longer bounds would swell the footer. Arrow's writer stops at the same length.
constexpr size_t kLongestBound = 4096;

template <typename T>
void Widen(Tally& tally, std::span<const T> values) {
  // Two pairs of bounds, so that each comparison need not wait for the one before.
  std::array low = {values[0], values.back()};
  std::array high = low;
  for (size_t i = 0; i + 1 < values.size(); i += 2) {
    for (size_t lane = 0; lane < 2; ++lane) {
      low[lane] = std::min(low[lane], values[i + lane]);
      high[lane] = std::max(high[lane], values[i + lane]);
    }
  }
  using Kept = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;
  tally.Add(Tally{.min = Kept(std::min(low[0], low[1])), .max = Kept(std::max(high[0], high[1]))});
}

void WidenDoubles(Tally& tally, std::span<const double> values) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : values) {
    tally.has_nan |= std::isnan(value);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low <= high) tally.Add(Tally{.min = low, .max = high});
}

// Readers cannot know which zero a writer saw, so the bounds take in both.
Scalar WithZero(const Scalar& bound, double zero) { return bound == Scalar(0.0) ? zero : bound; }

}  // namespace

void Tally::Add(const Slots& more) {
  const ValueBatch& batch = *more.values;
  slots += more.count;
  values += batch.size();
  if (batch.size() == 0) return;
  switch (batch.lane) {
    case Lane::kInt64:
      return Widen(*this, std::span(batch.ints));
    case Lane::kInt128:
      return Widen(*this, std::span(batch.wide_ints));
    case Lane::kDouble:
      return WidenDoubles(*this, batch.doubles);
    case Lane::kBytes:
      for (const std::string_view value : batch.bytes) value_bytes += value.size();
      return Widen(*this, std::span(batch.bytes));
  }
}

void Tally::Add(const Tally& more) {
  slots += more.slots;
  values += more.values;
  value_bytes += more.value_bytes;
  has_nan |= more.has_nan;
  if (more.min && (!min || *more.min < *min)) min = more.min;
  if (more.max && (!max || *max < *more.max)) max = more.max;
}

std::optional<std::pair<std::string, std::string>> Tally::StoredBounds(const Type& type) const {
  // Spark sorts NaN above all numbers, and would skip it by bounds that leave it out.
  if (!min || has_nan || type.physical == Physical::kInt96) return std::nullopt;
  std::pair bounds(BoundBytes(type, WithZero(*min, -0.0)), BoundBytes(type, WithZero(*max, 0.0)));
  if (std::max(bounds.first.size(), bounds.second.size()) > kLongestBound) return std::nullopt;
  return bounds;
}

thrift::Value Tally::Statistics(const Type& type) const {
  thrift::Value stats = thrift::Single(statistics::kNulls, thrift::I64(nulls()));
  const auto bounds = StoredBounds(type);
  if (!bounds) return stats;
  stats.Set(statistics::kMin, thrift::Binary(bounds->first))
      .Set(statistics::kMax, thrift::Binary(bounds->second))
      .Set(statistics::kMinIsExact, thrift::Bool(true))
      .Set(statistics::kMaxIsExact, thrift::Bool(true));
  // The old fields compare bytes as signed, so only numbers can use them.
  if (type.physical != Physical::kBytes && type.physical != Physical::kFixedBytes) {
    stats.Set(statistics::kLegacyMin, thrift::Binary(bounds->first))
        .Set(statistics::kLegacyMax, thrift::Binary(bounds->second));
  }
  return stats;
}

void Fingerprint::Add(const Slots& slots) {
  definition_.Add(slots.definition);
  repetition_.Add(slots.repetition);
  const ValueBatch& batch = *slots.values;
  switch (batch.lane) {
    case Lane::kInt64:
      return values_.Add(std::span(batch.ints));
    case Lane::kInt128:
      return values_.Add(std::span(batch.wide_ints));
    case Lane::kDouble:
      return values_.Add(std::span(batch.doubles));
    case Lane::kBytes:
      break;
  }
  std::vector<uint64_t> digests(batch.bytes.size());
  std::ranges::transform(batch.bytes, digests.begin(),
                         [](std::string_view value) { return ValueDigest(value); });
  values_.Add(std::span<const uint64_t>(digests));
}

uint64_t Fingerprint::value() const {
  const std::array parts = {definition_.value(), repetition_.value(), values_.value()};
  Digest whole;
  whole.Add(std::span<const uint64_t>(parts));
  return whole.value();
}

Result<uint64_t> FingerprintOf(const Chunk& chunk) {
  Fingerprint fingerprint;
  RC_TRY(ReadChunk(chunk, [&](const Slots& slots) {
    fingerprint.Add(slots);
    return Status();
  }));
  return fingerprint.value();
}

}  // namespace recolumn::parquet_format
