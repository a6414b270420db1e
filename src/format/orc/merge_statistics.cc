#include "format/orc/merge_statistics.h"

#include <bit>
#include <cmath>

#include "cast/number_text.h"

namespace recolumn::orc_format {
namespace {

constexpr int kValues = 1, kIntegers = 2, kDoubles = 3, kStrings = 4, kBooleans = 5, kDecimals = 6,
              kDates = 7, kBinaries = 8, kTimestamps = 9, kHasNull = 10, kBytesOnDisk = 11,
              kCollections = 12;
constexpr int kMin = 1, kMax = 2, kSum = 3, kOnlySum = 1;
constexpr int kMinUtc = 3, kMaxUtc = 4, kMinNanos = 5, kMaxNanos = 6;

int64_t Signed(const Message& message, int id) {
  const uint64_t zigzag = message.Number(id);
  return static_cast<int64_t>(zigzag >> 1) ^ -static_cast<int64_t>(zigzag & 1);
}

double Double(const Message& message, int id) { return std::bit_cast<double>(message.Number(id)); }

// A sum that overflows is left out.
void AddSum(Message& all, const Message& more, int id) {
  int64_t sum = 0;
  if (!all.Has(id) || !more.Has(id) ||
      __builtin_add_overflow(Signed(all, id), Signed(more, id), &sum)) {
    all.Erase(id);
  } else {
    all.Set(id, static_cast<uint64_t>(sum) << 1 ^ static_cast<uint64_t>(sum >> 63));
  }
}

bool IsLessAsDecimal(std::string_view a, std::string_view b) {
  casting::Number left, right;
  if (!casting::ParseNumber(a, '.', left) || !casting::ParseNumber(b, '.', right)) return false;
  if (left.negative != right.negative) return left.negative;
  const int order = casting::CompareMagnitudes(left, right);
  return left.negative ? order > 0 : order < 0;
}

void MergeIntegers(Message& all, const Message& more) {
  if (Signed(more, kMin) < Signed(all, kMin)) all.Set(kMin, more.Number(kMin));
  if (Signed(more, kMax) > Signed(all, kMax)) all.Set(kMax, more.Number(kMax));
  AddSum(all, more, kSum);
}

// NaN sticks, which tells readers not to trust the bounds.
void MergeDoubles(Message& all, const Message& more) {
  if (std::isnan(Double(more, kMin)) || Double(more, kMin) < Double(all, kMin))
    all.SetFixed64(kMin, more.Number(kMin));
  if (std::isnan(Double(more, kMax)) || Double(more, kMax) > Double(all, kMax))
    all.SetFixed64(kMax, more.Number(kMax));
  all.SetFixed64(kSum, std::bit_cast<uint64_t>(Double(all, kSum) + Double(more, kSum)));
}

void MergeTexts(Message& all, const Message& more,
                bool (*is_less)(std::string_view, std::string_view)) {
  if (is_less(more.Bytes(kMin), all.Bytes(kMin))) all.SetBytes(kMin, std::string(more.Bytes(kMin)));
  if (is_less(all.Bytes(kMax), more.Bytes(kMax))) all.SetBytes(kMax, std::string(more.Bytes(kMax)));
}

// Nanoseconds are stored plus one, and left out where they are the farthest possible.
void MergeTimestamps(Message& all, const Message& more) {
  constexpr uint64_t kLastNanosecond = 1'000'000;
  // These are the bounds in local time, which old readers take.
  all.Erase(kMin).Erase(kMax);
  const auto bound = [](const Message& part, int id, int nanos_id, uint64_t otherwise) {
    return std::pair(Signed(part, id), part.Has(nanos_id) ? part.Number(nanos_id) : otherwise);
  };
  const auto take = [&](int id, int nanos_id) {
    all.Set(id, more.Number(id)).Erase(nanos_id);
    if (more.Has(nanos_id)) all.Set(nanos_id, more.Number(nanos_id));
  };
  if (bound(more, kMinUtc, kMinNanos, 1) < bound(all, kMinUtc, kMinNanos, 1))
    take(kMinUtc, kMinNanos);
  if (bound(more, kMaxUtc, kMaxNanos, kLastNanosecond) >
      bound(all, kMaxUtc, kMaxNanos, kLastNanosecond))
    take(kMaxUtc, kMaxNanos);
}

// Other writers leave bounds out, or give cut ones in other fields. The file then has none.
bool CanMerge(int kind, const Message& part) {
  if (kind == kBooleans) return !part.Numbers(kOnlySum).empty();
  if (kind == kTimestamps) return part.Has(kMinUtc) && part.Has(kMaxUtc);
  return kind == kBinaries || (part.Has(kMin) && part.Has(kMax));
}

void MergeKind(int kind, Message& all, const Message& more) {
  if (kind == kIntegers || kind == kDates) MergeIntegers(all, more);
  if (kind == kDoubles) MergeDoubles(all, more);
  if (kind == kTimestamps) MergeTimestamps(all, more);
  if (kind == kBinaries) AddSum(all, more, kOnlySum);
  if (kind == kStrings) {
    MergeTexts(all, more, [](std::string_view a, std::string_view b) { return a < b; });
    AddSum(all, more, kSum);
  } else if (kind == kDecimals) {
    MergeTexts(all, more, IsLessAsDecimal);
    all.Erase(kSum);
  } else if (kind == kBooleans) {
    const uint64_t truths = all.Numbers(kOnlySum).at(0) + more.Numbers(kOnlySum).at(0);
    all.SetNumbers(kOnlySum, {&truths, 1});
  }
}

}  // namespace

Result<Message> MergeStatistics(std::span<const Message> parts) {
  Message all;
  for (const Message& part : parts) {
    const uint64_t values = all.Number(kValues) + part.Number(kValues);
    const uint64_t has_null =
        all.Number(kHasNull) | (part.Has(kHasNull) ? part.Number(kHasNull) : 1);
    if (all.Number(kValues) == 0) {
      all = part;
    } else if (part.Number(kValues) > 0) {
      for (int kind = kIntegers; kind <= kTimestamps; ++kind) {
        if (!all.Has(kind)) continue;
        RC_ASSIGN(Message own, Message::Parse(all.Bytes(kind)));
        RC_ASSIGN(const Message more, Message::Parse(part.Bytes(kind)));
        if (!CanMerge(kind, own) || !CanMerge(kind, more)) {
          all.Erase(kind);
          continue;
        }
        MergeKind(kind, own, more);
        all.SetBytes(kind, own.Serialize());
      }
    }
    all.Set(kValues, values).Set(kHasNull, has_null);
  }
  if (parts.size() > 1) all.Erase(kBytesOnDisk).Erase(kCollections);
  return all;
}

Result<std::vector<Message>> MergeStripes(std::span<const std::vector<Message>> by_stripe) {
  std::vector<Message> merged;
  for (size_t column = 0; column < by_stripe.front().size(); ++column) {
    std::vector<Message> parts;
    parts.reserve(by_stripe.size());
    for (const std::vector<Message>& stripe : by_stripe) parts.push_back(stripe[column]);
    RC_ASSIGN(merged.emplace_back(), MergeStatistics(parts));
  }
  return merged;
}

}  // namespace recolumn::orc_format
