#include "format/text/column_filler.h"

#include <cstring>
#include <optional>
#include <ranges>

#include "cast/plain_spelling.h"
#include "format/text/fields.h"

namespace recolumn::text_format {

namespace {

using enum LineFault::Kind;

// By its length alone, the text may have more digits than a float, a double or a millisecond.
bool MayLoseDigits(const Type& type, std::string_view text) {
  if (type.kind == TypeKind::kFloating)
    return text.size() > (type.bits == 64 ? 15 : 6) ||
           text.find_first_of("eE") != std::string_view::npos;
  return type.kind == TypeKind::kTimestamp &&
         text.size() > std::string_view("2024-03-09 12:30:45.123").size();
}

}  // namespace

Status ColumnFiller::Report(LineFault::Kind kind, std::string_view text, const Type* declared,
                            bool is_bare) const {
  return watch_.listener({kind,
                          record_->line,
                          record_->offset,
                          text,
                          {path_.begin(), path_.end()},
                          declared,
                          is_bare});
}

Status ColumnFiller::AddLeaf(std::string_view raw, std::string_view text, const Type& type,
                             bool is_bare, Column& column) {
  const bool is_number = type.kind <= TypeKind::kDecimal;
  // OpenCSVSerde has its own idea of dates.
  const bool is_misquoted = dialect_.IsJson() ? is_bare != is_number
                                              : dialect_.quote != 0 && !is_number && !type.IsText();
  if (watch_.is_thorough &&
      (is_misquoted || MayLoseDigits(type, text) || !casting::IsPlainSpelling(type, text)))
    RC_TRY(Report(kValue, text, &type, is_bare));
  if (type.kind == TypeKind::kBinary) text = BinaryOf(text, binary_);
  const bool is_null = text.empty() && !type.IsText() && type.kind != TypeKind::kBinary;
  column.AddEntry(!is_null);
  if (is_null) return {};
  if (text.data() != raw.data())
    std::memmove(const_cast<char*>(raw.data()), text.data(), text.size());
  column.values.bytes.emplace_back(raw.data(), text.size());
  return {};
}

Status ColumnFiller::AddFields(const Record& record, std::span<const std::string_view> fields,
                               std::vector<Column>& columns) {
  record_ = &record;
  if (record.marks != 0 || watch_.is_thorough || fields.size() < columns.size())
    return AddParts(fields, schema_, 1, columns);
  // Most lines hold nothing but their values.
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field& field = schema_.children[i];
    if (field.type.IsNested() || field.type.kind == TypeKind::kBinary) [[unlikely]] {
      path_ = {field.name};
      RC_TRY(AddField(fields[i], field.type, 1, columns[i]));
      path_.clear();
      continue;
    }
    const bool is_null = IsNull(fields[i], field.type, dialect_);
    columns[i].AddEntry(!is_null);
    if (!is_null) columns[i].values.bytes.push_back(fields[i]);
  }
  return {};
}

Status ColumnFiller::AddParts(std::span<const std::string_view> parts, const Type& parent,
                              size_t depth, std::vector<Column>& columns) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i >= parts.size()) {
      columns[i].AddEntry(false);
      continue;
    }
    path_.emplace_back(parent.children[i].name);
    RC_TRY(AddField(parts[i], parent.children[i].type, depth, columns[i]));
    path_.pop_back();
  }
  return {};
}

Status ColumnFiller::AddField(std::string_view raw, const Type& type, size_t depth,
                              Column& column) {
  if (IsNull(raw, type, dialect_)) {
    column.AddEntry(false);
    const bool is_csv_gap = dialect_.quote != 0 && !type.IsText() && watch_.is_thorough;
    return is_csv_gap ? Report(kValue, raw, &type) : Status();
  }
  if (type.IsNested()) return AddNested(raw, type, depth, column);
  return AddLeaf(raw, TextOf(raw, dialect_, scratch_), type, false, column);
}

Status ColumnFiller::AddNested(std::string_view raw, const Type& type, size_t depth,
                               Column& column) {
  RC_ASSIGN(std::vector<std::string_view> parts, PartsOf(raw, dialect_, depth));
  if (type.kind == TypeKind::kUnion) {
    const std::optional<size_t> tag = UnionTag(parts, type.children.size());
    column.AddEntry(tag.has_value());
    if (!tag) return Report(kOtherNesting, raw, &type);
    column.tags.push_back(*tag);
    return AddField(parts[1], type.children[*tag].type, depth + 1, column.children[*tag]);
  }
  column.AddEntry(true);
  if (type.kind == TypeKind::kStruct) {
    if (parts.size() > type.children.size()) RC_TRY(Report(kExtraFields, raw));
    return AddParts(parts, type, depth + 1, column.children);
  }
  if (raw.empty()) parts.clear();
  column.lengths.push_back(parts.size());
  for (const std::string_view part : parts) {
    if (type.kind == TypeKind::kArray) {
      RC_TRY(AddParts({&part, 1}, type, depth + 1, column.children));
      continue;
    }
    RC_ASSIGN(std::vector<std::string_view> entry, PartsOf(part, dialect_, depth + 1));
    // A value takes the rest of its entry.
    if (entry.size() > 2) entry[1] = part.substr(entry[0].size() + 1);
    RC_TRY(AddParts(entry, type, depth + 2, column.children));
  }
  return {};
}

Status ColumnFiller::AddObject(const Record& record, std::vector<Column>& columns) {
  record_ = &record;
  RC_ASSIGN(const JsonNode* object, parser_.Parse(record.bytes, record.line));
  return AddMembers(*object, schema_, columns);
}

Status ColumnFiller::AddMembers(const JsonNode& object, const Type& parent,
                                std::vector<Column>& columns) {
  const size_t before = columns.empty() ? 0 : columns.front().size;
  // Of two members with one name the last counts, and the other has no place.
  for (const JsonNode& member : std::views::reverse(object.children)) {
    const std::optional<size_t> index = keys_.Find(parent, member.key);
    const bool has_place = index && columns[*index].size == before;
    path_.push_back(has_place ? parent.children[*index].name : member.key);
    if (has_place) {
      RC_TRY(AddNode(member, parent.children[*index].type, columns[*index]));
    } else if (member.kind != JsonNode::Kind::kNull) {
      RC_TRY(Report(kExtraKey, member.raw));
    }
    path_.pop_back();
  }
  for (Column& column : columns) {
    if (column.size == before) column.AddEntry(false);
  }
  return {};
}

Status ColumnFiller::AddNode(const JsonNode& node, const Type& type, Column& column) {
  if (node.kind == JsonNode::Kind::kNull || !node.Suits(type)) {
    column.AddEntry(false);
    return node.Suits(type) ? Status() : Report(kOtherNesting, node.raw, &type);
  }
  if (!type.IsNested())
    return AddLeaf(node.raw, node.text, type, node.kind != JsonNode::Kind::kString, column);
  column.AddEntry(true);
  if (type.kind == TypeKind::kStruct) return AddMembers(node, type, column.children);
  column.lengths.push_back(node.children.size());
  for (const JsonNode& child : node.children) {
    if (type.kind == TypeKind::kMap) {
      const Type& key = type.children.front().type;
      path_.emplace_back(type.children.front().name);
      RC_TRY(AddLeaf(child.raw_key, child.key, key, key.kind <= TypeKind::kDecimal,
                     column.children.front()));
      path_.pop_back();
    }
    path_.emplace_back(type.children.back().name);
    RC_TRY(AddNode(child, type.children.back().type, column.children.back()));
    path_.pop_back();
  }
  return {};
}

}  // namespace recolumn::text_format
