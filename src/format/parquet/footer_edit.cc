#include "format/parquet/footer_edit.h"

#include <algorithm>

#include "cast/cast.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Kind;
using thrift::Value;

bool HoldsInt64(const Value& value) {
  return value.kind == Kind::kI64 || std::ranges::any_of(value.items, HoldsInt64);
}

// A stale offset is worse than a missing field. Offsets are 64-bit integers, or lie hidden in the
// format's one extension field, whose number writers encode in two ways.
void DropUnknownOffsets(Value& parent, FieldId last_known) {
  std::erase_if(parent.items, [&](const Value& field) {
    return field.id == INT16_MAX || field.id < 0 || (field.id > last_known && HoldsInt64(field));
  });
}

Value CopyWithout(const Value& parent, FieldId left_out) {
  Value copy;
  for (const Value& field : parent.items) {
    if (field.id != left_out) copy.items.push_back(field);
  }
  return copy;
}

// The sort keys that still hold: those before the first that is dropped or sorts otherwise.
Result<std::vector<Value>> RemainingSortKeys(const Footer& source, const NewSchema& schema,
                                             const std::vector<Value>& keys) {
  std::vector<Value> remaining;
  for (const Value& key : keys) {
    const auto plan = std::ranges::find_if(schema.plans, [&](const LeafPlan& candidate) {
      return !candidate.added_below &&
             std::cmp_equal(candidate.source, key[sorting_column::kLeaf].number);
    });
    if (plan == schema.plans.end()) break;
    if (!plan->casts.empty()) {
      const Type& stored = source.schema().leaves[plan->source].type;
      RC_ASSIGN(const auto cast, Cast::Make(stored, plan->casts, plan->options));
      if (!cast->KeepsOrder()) break;
    }
    remaining.emplace_back(key).Set(sorting_column::kLeaf,
                                    thrift::I32(plan - schema.plans.begin()));
  }
  return remaining;
}

}  // namespace

void ShiftOffset(Value& parent, FieldId offset, int64_t shift) {
  Value* field = parent.Find(offset);
  // Zero stands for "none", and a damaged offset must not overflow.
  if (field != nullptr && field->number > 0 && field->number < INT64_MAX / 2)
    field->number += shift;
}

Value EntryAround(Value meta, const LeafPlan& plan, const Chunk& source) {
  const Value* pairs = source.meta().Find(chunk_meta::kKeyValues);
  if (pairs != nullptr && !plan.added_below) meta.Set(chunk_meta::kKeyValues, *pairs);
  return thrift::Single(column_chunk::kMeta, std::move(meta));
}

void MoveEntry(Value& entry, const std::vector<std::string>& path, int64_t shift, int64_t length) {
  entry.Set(column_chunk::kFileOffset, thrift::I64(0));
  for (const FieldId id : {column_chunk::kOffsetIndexOffset, column_chunk::kOffsetIndexLength,
                           column_chunk::kColumnIndexOffset, column_chunk::kColumnIndexLength}) {
    entry.Erase(id);
  }
  if (shift != 0) DropUnknownOffsets(entry, column_chunk::kLastKnown);

  Value& meta = *entry.Find(column_chunk::kMeta);
  Value names = thrift::List(Kind::kBinary);
  for (const std::string& name : path) names.items.push_back(thrift::Binary(name));
  meta.Set(chunk_meta::kPath, std::move(names)).Set(chunk_meta::kStoredSize, thrift::I64(length));
  // No writer ever made an index page.
  meta.Erase(chunk_meta::kIndexPageOffset);
  meta.Erase(chunk_meta::kBloomOffset).Erase(chunk_meta::kBloomLength);
  const int64_t dictionary = meta[chunk_meta::kDictionaryOffset].number;
  if (dictionary == 0 || dictionary != ChunkStart(meta)) meta.Erase(chunk_meta::kDictionaryOffset);
  ShiftOffset(meta, chunk_meta::kDictionaryOffset, shift);
  ShiftOffset(meta, chunk_meta::kDataOffset, shift);
  if (shift != 0) DropUnknownOffsets(meta, chunk_meta::kLastKnown);
}

Result<Value> NewRowGroup(const Footer& source, const Value& old_group, const NewSchema& schema,
                          std::vector<Value> entries, Range place, bool moved) {
  uint64_t uncompressed = 0;
  for (const Value& entry : entries) {
    uncompressed += entry[column_chunk::kMeta][chunk_meta::kUncompressedSize].number;
  }
  Value group = CopyWithout(old_group, row_group::kColumns);
  group.Set(row_group::kColumns, thrift::List(Kind::kStruct, std::move(entries)))
      .Set(row_group::kUncompressedSize, thrift::I64(uncompressed))
      .Set(row_group::kOffset, thrift::I64(place.offset))
      .Set(row_group::kStoredSize, thrift::I64(place.length))
      .Erase(row_group::kSorting);
  RC_ASSIGN(auto keys, RemainingSortKeys(source, schema, old_group[row_group::kSorting].items));
  if (!keys.empty()) group.Set(row_group::kSorting, thrift::List(Kind::kStruct, std::move(keys)));
  if (moved) DropUnknownOffsets(group, row_group::kLastKnown);
  return group;
}

Value NewFooter(const Footer& source, const NewSchema& schema, std::vector<Value> groups,
                Value key_values, bool moved) {
  Value footer = CopyWithout(source.tree(), file_meta::kRowGroups);
  footer.Set(file_meta::kSchema, thrift::List(Kind::kStruct, schema.elements))
      .Set(file_meta::kRowGroups, thrift::List(Kind::kStruct, std::move(groups)));
  if (footer.Has(file_meta::kKeyValues)) footer.Set(file_meta::kKeyValues, std::move(key_values));
  // Adding orders to a file without them would make readers trust bounds that they ignore now.
  const auto& old_orders = source.tree()[file_meta::kColumnOrders].items;
  footer.Erase(file_meta::kColumnOrders);
  if (old_orders.size() == source.schema().leaves.size()) {
    Value orders = thrift::List(Kind::kStruct);
    for (const LeafPlan& plan : schema.plans) {
      orders.items.push_back(plan.IsCopy() ? old_orders[plan.source]
                                           : thrift::Single(column_order::kByType));
    }
    footer.Set(file_meta::kColumnOrders, std::move(orders));
  }
  if (moved) DropUnknownOffsets(footer, file_meta::kLastKnown);
  return footer;
}

std::string FileEnd(const Value& footer) {
  std::string bytes = thrift::Serialize(footer);
  const auto length = static_cast<uint32_t>(bytes.size());
  bytes.append(reinterpret_cast<const char*>(&length), sizeof(length)).append(kMagic);
  return bytes;
}

void SetRange(Value& entry, FieldId offset_id, FieldId length_id, int64_t start, int64_t end) {
  if (start == end) return;
  entry.Set(offset_id, thrift::I64(start)).Set(length_id, thrift::I32(end - start));
}

void MoveGroup(Value& group, Range place) {
  group.Set(row_group::kOffset, thrift::I64(place.offset))
      .Set(row_group::kStoredSize, thrift::I64(place.length))
      .Erase(row_group::kOrdinal);
  DropUnknownOffsets(group, row_group::kLastKnown);
}

Value FooterWithGroups(const Footer& model, std::vector<Value> groups) {
  int64_t rows = 0;
  for (const Value& group : groups) rows += group[row_group::kRows].number;
  Value footer = CopyWithout(model.tree(), file_meta::kRowGroups);
  footer.Set(file_meta::kRows, thrift::I64(rows))
      .Set(file_meta::kRowGroups, thrift::List(Kind::kStruct, std::move(groups)));
  DropUnknownOffsets(footer, file_meta::kLastKnown);
  return footer;
}

}  // namespace recolumn::parquet_format
