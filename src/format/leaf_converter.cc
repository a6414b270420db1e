#include "format/leaf_converter.h"

#include "format/map_keys.h"

namespace recolumn {

Status LeafConverter::Convert(const Column& in, const LeafPlace& place, Column& out,
                              RejectionLog& log) {
  cast_->Apply(in.values, out.values, rejections_);
  out.size = in.size;
  out.present = in.present;
  if (place.keyed_map != nullptr && rejections_.empty() && MayMergeKeys(*cast_)) {
    AddCollisions(in, *place.keyed_map, out.values);
  }
  return rejections_.empty() ? Status() : Walk(in, place, out, log);
}

void LeafConverter::AddCollisions(const Column& in, const Column& map,
                                  const ValueBatch& converted) {
  MapKeys keys;
  size_t entry = 0;
  uint32_t value = 0;
  for (const uint32_t length : map.lengths) {
    keys.StartMap();
    for (const size_t end = entry + length; entry < end; ++entry) {
      if (!in.IsPresent(entry)) continue;
      if (keys.Collides(ValueText(from_, in.values, value), ValueText(to_, converted, value))) {
        rejections_.push_back({.index = value, .reason = kKeyCollides});
      }
      ++value;
    }
  }
}

Status LeafConverter::Walk(const Column& in, const LeafPlace& place, Column& out,
                           RejectionLog& log) {
  out.present.resize(in.size, 1);
  auto rejection = rejections_.begin();
  size_t entry = 0;
  size_t value = 0;
  for (size_t row = 0; row < place.rows.size(); ++row) {
    for (const size_t end = entry + (place.counts.empty() ? 1 : place.counts[row]); entry < end;
         ++entry) {
      if (!in.IsPresent(entry) || rejection->index != value++) continue;
      out.present[entry] = 0;
      const bool spoils_key = rejection->becomes_null && place.keyed_map != nullptr;
      RC_TRY(log.Add(place.rows[row], column_, spoils_key ? kCannotBeNull : rejection->reason,
                     rejection->becomes_null && !spoils_key,
                     [&] { return ValueText(from_, in.values, rejection->index); }));
      if (++rejection == rejections_.end()) return {};
    }
  }
  return {};
}

}  // namespace recolumn
