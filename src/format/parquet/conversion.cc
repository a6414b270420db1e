#include "format/parquet/conversion.h"

#include "cast/cast.h"
#include "format/map_keys.h"
#include "format/rejection_log.h"

namespace recolumn::parquet_format {
namespace {

// Applies the cast to stretch after stretch, keeping count of rows.
class Converter {
 public:
  Converter(const ChunkJob& job, Cast& cast)
      : job_(job),
        leaf_(job.source.leaf),
        cast_(cast),
        column_(PathText(leaf_.field)),
        row_(job.source.first_row),
        checks_keys_(leaf_.key_of_map_at > 0 && MayMergeKeys(cast)),
        log_(job.source.file.entry().path, job.resources.listener) {}

  // The result is of no use once a value was refused.
  Result<Slots> Convert(const Slots& in) {
    RC_TRY(job_.resources.progress.CheckCancelled());
    cast_.Apply(*in.values, values_, rejections_);
    Slots out = in;
    out.values = &values_;
    if (rejections_.empty() && !checks_keys_ && job_.target.levels == leaf_.levels) {
      row_ += in.CountRowStarts();
      return out;
    }
    RC_TRY(WalkSlots(in));
    if (job_.target.levels.definition > 0) out.definition = definition_;
    return out;
  }

  Rejections& tally() { return log_.tally(); }

 private:
  Status WalkSlots(const Slots& in) {
    const int16_t present = job_.target.levels.definition;
    definition_.resize(in.count);
    auto rejection = rejections_.begin();
    size_t value = 0;
    for (size_t slot = 0; slot < in.count; ++slot) {
      if (in.RepetitionAt(slot) == 0) ++row_;
      if (checks_keys_ && in.RepetitionAt(slot) < leaf_.key_of_map_at) keys_.StartMap();
      definition_[slot] = in.DefinitionAt(slot);
      if (definition_[slot] != leaf_.levels.definition) continue;
      definition_[slot] = present;
      if (rejection != rejections_.end() && rejection->index == value) {
        --definition_[slot];
        RC_TRY(Reject(*in.values, *rejection++));
      } else if (checks_keys_) {
        RC_TRY(CheckKey(*in.values, value, value - (rejection - rejections_.begin())));
      }
      ++value;
    }
    return {};
  }

  Status CheckKey(const ValueBatch& source, uint32_t index, size_t converted_index) {
    if (!keys_.Collides(ValueText(leaf_.type, source, index),
                        ValueText(job_.target.type, values_, converted_index)))
      return {};
    return Reject(source, {.index = index, .reason = kKeyCollides});
  }

  Status Reject(const ValueBatch& source, Rejection rejection) {
    if (rejection.becomes_null &&
        (leaf_.key_of_map_at > 0 || leaf_.repetition == repetition::kRepeated)) {
      rejection = {.index = rejection.index, .reason = kCannotBeNull};
    }
    return log_.Add(row_, column_, rejection.reason, rejection.becomes_null,
                    [&] { return ValueText(leaf_.type, source, rejection.index); });
  }

  const ChunkJob& job_;
  const LeafColumn& leaf_;
  Cast& cast_;
  std::string column_;
  int64_t row_;
  bool checks_keys_;
  ValueBatch values_;
  std::vector<Rejection> rejections_;
  std::vector<int16_t> definition_;
  MapKeys keys_;
  RejectionLog log_;
};

Result<Rejections> Run(const ChunkJob& job, const SlotsVisitor* visit) {
  RC_ASSIGN(const auto cast, Cast::Make(job.source.leaf.type, job.plan.casts, job.plan.options));
  Converter converter(job, *cast);
  const auto convert = [&](const Slots& in) -> Status {
    RC_ASSIGN(const Slots out, converter.Convert(in));
    if (visit == nullptr) return {};
    if (!converter.tally().refused.empty()) return Fail(ErrorKind::kRefused, "a value was refused");
    return (*visit)(out);
  };
  RC_TRY(ReadChunk(job.source, convert));
  return std::move(converter.tally());
}

}  // namespace

Result<Rejections> TryChunk(const ChunkJob& job) { return Run(job, nullptr); }

Result<Rejections> ConvertChunk(const ChunkJob& job, const SlotsVisitor& visit) {
  return Run(job, &visit);
}

}  // namespace recolumn::parquet_format
