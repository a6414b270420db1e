#include "format/column.h"

#include <algorithm>
#include <span>

#include "cast/characters.h"
#include "cast/value.h"

namespace recolumn {

size_t Column::CountPresent() const { return size - std::ranges::count(present, 0); }

void Column::Mark(bool is_present) {
  present.resize(size, 1);
  present.push_back(is_present ? 1 : 0);
}

void Column::Reset(const Type& type, size_t nulls) {
  size = nulls;
  present.assign(nulls, 0);
  lengths.clear();
  tags.clear();
  casting::Resize(values, LaneOf(type), 0);
  values.arena.clear();
  children.resize(type.children.size());
  for (size_t i = 0; i < children.size(); ++i) children[i].Reset(type.children[i].type);
}

void Column::OwnBytes() {
  size_t total = 0;
  for (const std::string_view value : values.bytes) total += value.size();
  values.arena.resize(total);
  char* next = values.arena.data();
  for (std::string_view& value : values.bytes) {
    value = {next, value.copy(next, value.size())};
    next += value.size();
  }
  for (Column& child : children) child.OwnBytes();
}

Counts CountsBelow(const Counts& counts, const Column& parent, TypeKind kind, size_t child) {
  if (kind == TypeKind::kStruct && parent.present.empty()) return counts;
  const auto weight = [&](size_t value) -> uint32_t {
    if (kind == TypeKind::kUnion) return parent.tags[value] == child ? 1 : 0;
    return kind == TypeKind::kStruct ? 1 : parent.lengths[value];
  };
  Counts below(counts.empty() ? parent.size : counts.size());
  size_t entry = 0;
  size_t value = 0;
  for (size_t row = 0; row < below.size(); ++row) {
    for (const size_t end = entry + (counts.empty() ? 1 : counts[row]); entry < end; ++entry) {
      if (parent.IsPresent(entry)) below[row] += weight(value++);
    }
  }
  return below;
}

void ColumnFingerprint::Add(const Column& column, const Type& type) {
  scratch_.clear();
  for (size_t i = 0; i < column.present.size(); ++i) {
    if (column.present[i] == 0) scratch_.push_back(entries_ + i);
  }
  nulls_.Add(std::span<const uint64_t>(scratch_));
  entries_ += column.size;

  const ValueBatch& values = column.values;
  if (type.IsNested()) {
    content_.Add(std::span(column.lengths));
    content_.Add(std::span(column.tags));
  } else if (values.lane == Lane::kBytes) {
    scratch_.resize(values.bytes.size());
    for (size_t i = 0; i < scratch_.size(); ++i) {
      const std::string_view value = values.bytes[i];
      scratch_[i] =
          ValueDigest(type.kind == TypeKind::kChar ? casting::WithoutPadding(value) : value);
    }
    content_.Add(std::span<const uint64_t>(scratch_));
  } else if (values.lane == Lane::kInt64) {
    content_.Add(std::span(values.ints));
  } else if (values.lane == Lane::kInt128) {
    content_.Add(std::span(values.wide_ints));
  } else {
    content_.Add(std::span(values.doubles));
  }
  children_.resize(column.children.size());
  for (size_t i = 0; i < children_.size(); ++i)
    children_[i].Add(column.children[i], type.children[i].type);
}

uint64_t ColumnFingerprint::value() const {
  std::vector<uint64_t> parts = {entries_, nulls_.value(), content_.value()};
  for (const ColumnFingerprint& child : children_) parts.push_back(child.value());
  Digest all;
  all.Add(std::span<const uint64_t>(parts));
  return all.value();
}

}  // namespace recolumn
