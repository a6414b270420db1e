// Handing out a chunk's slots by whole rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "format/parquet/chunk_reader.h"

namespace recolumn::parquet_format {

class LeafCursor {
 public:
  LeafCursor(std::unique_ptr<ChunkReader> reader, Levels levels)
      : reader_(std::move(reader)), levels_(levels) {}

  // Appends the values to `out`, and keeps the levels until the next call.
  Status Take(int64_t rows, ValueBatch& out) {
    definition_.clear();
    repetition_.clear();
    count_ = 0;
    while (true) {
      if (slot_ == slots_.count) {
        slot_ = value_ = slots_.count = 0;
        RC_ASSIGN(const bool has_more, reader_->Next(slots_));
        if (!has_more) break;
      }
      size_t end = slot_;
      if (slots_.repetition.empty()) {
        end = std::min<size_t>(slots_.count, slot_ + rows);
        rows -= end - slot_;
      }
      for (; end < slots_.repetition.size() && (slots_.repetition[end] > 0 || rows > 0); ++end) {
        if (slots_.repetition[end] == 0) --rows;
      }
      MoveSlots(end, out);
      if (end < slots_.count) break;
    }
    const char* next = out.arena.data();
    for (std::string_view& value : out.bytes) {
      value = {next, value.size()};
      next += value.size();
    }
    return {};
  }

  Slots taken() const { return {count_, definition_, repetition_}; }

 private:
  template <typename T>
  static void Extend(std::vector<T>& to, std::span<const T> from, size_t first, size_t end) {
    if (!from.empty()) to.insert(to.end(), from.begin() + first, from.begin() + end);
  }

  void MoveSlots(size_t end, ValueBatch& out) {
    const size_t count = end - slot_;
    const size_t last =
        value_ + (slots_.definition.empty()
                      ? count
                      : CountLevel(slots_.definition.subspan(slot_, count), levels_.definition));
    Extend(definition_, slots_.definition, slot_, end);
    Extend(repetition_, slots_.repetition, slot_, end);
    const ValueBatch& values = *slots_.values;
    if (values.lane == Lane::kInt64) Extend<int64_t>(out.ints, values.ints, value_, last);
    if (values.lane == Lane::kInt128) Extend<Int128>(out.wide_ints, values.wide_ints, value_, last);
    if (values.lane == Lane::kDouble) Extend<double>(out.doubles, values.doubles, value_, last);
    if (values.lane == Lane::kBytes) {
      // The page goes before the batch does. Take points the views at the copies.
      size_t used = out.arena.size();
      size_t total = used;
      for (size_t i = value_; i < last; ++i) total += values.bytes[i].size();
      out.arena.resize(total);
      for (size_t i = value_; i < last; ++i)
        used += values.bytes[i].copy(out.arena.data() + used, total);
      Extend<std::string_view>(out.bytes, values.bytes, value_, last);
    }
    count_ += count;
    slot_ = end;
    value_ = last;
  }

  std::unique_ptr<ChunkReader> reader_;
  Levels levels_;
  Slots slots_;
  size_t slot_ = 0;
  size_t value_ = 0;
  size_t count_ = 0;
  std::vector<int16_t> definition_;
  std::vector<int16_t> repetition_;
};

}  // namespace recolumn::parquet_format
