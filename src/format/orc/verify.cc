#include "format/orc/verify.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "cast/characters.h"
#include "format/orc/column_reader.h"
#include "format/orc/statistics.h"
#include "format/output.h"
#include "schema/type_text.h"
#include "storage/whole_file.h"

namespace recolumn::orc_format {
namespace {

constexpr int64_t kProbeBytes = 96;

// How many values a leaf has, and their bounds.
struct Extent {
  int64_t values = 0;
  std::optional<Scalar> min;
  std::optional<Scalar> max;

  void Add(const Scalar& low, const Scalar& high) {
    if (!min || low < *min) min = low;
    if (!max || high > *max) max = high;
  }

  void Add(const ValueBatch& batch) {
    values += batch.size();
    if (batch.size() == 0) return;
    const auto add = [&]<typename Stored>(const Stored&, const auto& all) {
      const auto [low, high] = std::ranges::minmax(all);
      Add(Stored(low), Stored(high));
    };
    if (batch.lane == Lane::kInt64) add(int64_t(), batch.ints);
    if (batch.lane == Lane::kInt128) add(Int128(), batch.wide_ints);
    if (batch.lane == Lane::kBytes) add(std::string(), batch.bytes);
    if (batch.lane != Lane::kDouble) return;
    for (const double value : batch.doubles) {
      if (!std::isnan(value)) Add(value, value);
    }
  }

  bool IsCoveredBy(const LeafSummary& summary) const {
    return summary.values.value_or(values) == values &&
           (!min || !summary.min || (*summary.min <= *min && *summary.max >= *max));
  }
};

Status VerifyCopy(FileReader& written, FileReader& source, const Expectation::Copy& copy) {
  const int64_t length = std::min(kProbeBytes, copy.length);
  for (const int64_t within : {int64_t{0}, copy.length - length}) {
    RC_ASSIGN(const std::string copied, ReadRange(written, copy.offset + within, length));
    RC_ASSIGN(const std::string original, ReadRange(source, copy.source_offset + within, length));
    RC_TRY(Expect(copied == original, "a copied stream differs from the source's"));
  }
  return {};
}

// Positions add up from one row group to the next, so the last one's show a fault in any.
Status VerifyIndex(const OrcFile& file, const Stripe& stripe, const Recoding& recoding, int64_t row,
                   uint64_t expected) {
  ColumnReader reader(file, recoding.target, stripe.offset);
  reader.Seek(row);
  ColumnFingerprint found;
  while (reader.Next()) found.Add(reader.column(), recoding.to);
  return Expect(found.value() == expected, "the index leads to other values");
}

Result<Extent> VerifyField(const OrcFile& file, const Stripe& stripe, const Recoding& recoding,
                           uint64_t expected) {
  const int64_t stride = file.reader->getRowIndexStride();
  const int64_t last_group =
      stripe.first_row + (stride > 0 ? (stripe.rows - 1) / stride * stride : stripe.rows);
  ColumnReader reader(file, recoding.target, stripe.offset);
  ColumnFingerprint whole;
  ColumnFingerprint end;
  std::optional<int64_t> end_row;
  Extent extent;
  while (reader.Next()) {
    whole.Add(reader.column(), recoding.to);
    if (!recoding.to.IsNested()) extent.Add(reader.column().values);
    if (reader.first_row() < last_group) continue;
    if (!end_row) end_row = reader.first_row();
    end.Add(reader.column(), recoding.to);
  }
  RC_TRY(Expect(whole.value() == expected, "the values differ from what the source gives"));
  if (recoding.Encodes() && end_row > stripe.first_row)
    RC_TRY(VerifyIndex(file, stripe, recoding, *end_row, end.value()));
  return extent;
}

// `extents` are by stripe.
Status VerifyStatistics(const OrcFile& file, std::span<const Stripe> stripes,
                        const Recoding& recoding, std::span<const Extent> extents) {
  if (!recoding.Encodes() || recoding.to.IsNested()) return {};
  const orc::Reader& reader = *file.reader;
  const orc::Type& column = *FindColumn(reader.getType(), recoding.target);
  Extent all;
  for (size_t i = 0; i < stripes.size(); ++i) {
    all.values += extents[i].values;
    if (extents[i].min) all.Add(*extents[i].min, *extents[i].max);
    if (i >= reader.getNumberOfStripeStatistics()) continue;
    const auto statistics = reader.getStripeStatistics(i, /*includeRowIndex=*/false);
    RC_TRY(Expect(extents[i].IsCoveredBy(TrustedSummary(reader, statistics.get(), stripes[i].rows,
                                                        column, recoding.to)),
                  "a stripe's statistics are wrong"));
  }
  return Expect(all.IsCoveredBy(TrustedSummary(reader, reader.getStatistics().get(),
                                               reader.getNumberOfRows(), column, recoding.to)),
                "the statistics are wrong");
}

Status VerifyContent(const OrcFile& file, FileReader& written, const NewTypes& types,
                     const Expectation& expectation, WorkerPool& pool) {
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
  RC_TRY(Expect(stripes.size() == expectation.fingerprints.size(), "its stripes are wrong"));
  std::vector extents(types.recodings.size(), std::vector<Extent>(stripes.size()));
  const auto verify_stripe = [&](size_t i) -> Status {
    if (!types.keeps_stripes)
      RC_TRY(ReadStripe(written, file.tail, stripes[i], types.entries.size()));
    return pool.ForEach(types.recodings.size(), [&](size_t field) {
      return Guarded(written, [&]() -> Status {
        if (types.recodings[field].kind == Recoding::Kind::kProveNull) return {};
        RC_ASSIGN(extents[field][i], VerifyField(file, stripes[i], types.recodings[field],
                                                 expectation.fingerprints[i][field]));
        return {};
      });
    });
  };
  RC_TRY(pool.ForEach(stripes.size(), verify_stripe));
  for (size_t field = 0; field < extents.size(); ++field)
    RC_TRY(VerifyStatistics(file, stripes, types.recodings[field], extents[field]));
  return {};
}

}  // namespace

Status Verify(FileReader& written, FileReader& source, const Type& schema, const NewTypes& types,
              const Expectation& expectation, WorkerPool& pool) {
  const auto verify = [&](const OrcFile& file) -> Status {
    RC_TRY(Expect(written.entry().version.size == expectation.size, "its size is wrong"));
    RC_TRY(Expect(TypeText(file.schema) == TypeText(schema), "its schema is wrong"));
    RC_TRY(pool.ForEach(expectation.copies.size(), [&](size_t i) {
      return VerifyCopy(written, source, expectation.copies[i]);
    }));
    return VerifyContent(file, written, types, expectation, pool);
  };
  return AsVerification(WithOrcFile(written, verify), source);
}

}  // namespace recolumn::orc_format
