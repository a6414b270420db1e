#include "format/orc/message.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace recolumn::orc_format {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

std::unexpected<Error> Damaged(std::string_view how) {
  return Fail(ErrorKind::kBadInput, fmt::format("this ORC file is cut or damaged: {}", how),
              "restore it, or move it out of the table");
}

Result<Message> Message::Parse(std::string_view bytes) {
  using enum Entry::Wire;
  UnknownFieldSet fields;
  if (!fields.ParseFromString(bytes)) return Damaged("a footer cannot be parsed");
  Message message;
  message.entries_.reserve(fields.field_count());
  for (int i = 0; i < fields.field_count(); ++i) {
    const UnknownField& field = fields.field(i);
    const int id = field.number();
    switch (field.type()) {
      case UnknownField::TYPE_VARINT:
        message.entries_.push_back({id, kVarint, field.varint()});
        break;
      case UnknownField::TYPE_FIXED32:
        message.entries_.push_back({id, kFixed32, field.fixed32()});
        break;
      case UnknownField::TYPE_FIXED64:
        message.entries_.push_back({id, kFixed64, field.fixed64()});
        break;
      case UnknownField::TYPE_LENGTH_DELIMITED:
        message.entries_.push_back({id, kBytes, 0, std::string(field.length_delimited())});
        break;
      default:
        return Damaged("a footer cannot be parsed");
    }
  }
  return message;
}

std::string Message::Serialize() const {
  UnknownFieldSet fields;
  for (const auto& [id, wire, number, bytes] : entries_) {
    if (wire == Entry::Wire::kVarint) fields.AddVarint(id, number);
    if (wire == Entry::Wire::kFixed32) fields.AddFixed32(id, number);
    if (wire == Entry::Wire::kFixed64) fields.AddFixed64(id, number);
    if (wire == Entry::Wire::kBytes) fields.AddLengthDelimited(id, bytes);
  }
  std::string bytes;
  std::ignore = fields.SerializeToString(&bytes);
  return bytes;
}

const Message::Entry* Message::Find(int id) const {
  const auto found = std::ranges::find_last(entries_, id, &Entry::id);
  return found.empty() ? nullptr : &found.front();
}

uint64_t Message::Number(int id) const { return Has(id) ? Find(id)->number : 0; }

std::string_view Message::Bytes(int id) const {
  return Has(id) ? Find(id)->bytes : std::string_view();
}

std::vector<uint64_t> Message::Numbers(int id) const {
  std::vector<uint64_t> numbers;
  for (const Entry& entry : entries_) {
    if (entry.id != id) continue;
    if (entry.wire != Entry::Wire::kBytes) numbers.push_back(entry.number);
    google::protobuf::io::CodedInputStream packed(
        reinterpret_cast<const uint8_t*>(entry.bytes.data()), entry.bytes.size());
    for (uint64_t number = 0; packed.ReadVarint64(&number);) numbers.push_back(number);
  }
  return numbers;
}

std::vector<std::string> Message::Texts(int id) const {
  std::vector<std::string> texts;
  for (const Entry& entry : entries_) {
    if (entry.id == id) texts.push_back(entry.bytes);
  }
  return texts;
}

Result<std::vector<Message>> Message::Children(int id) const {
  std::vector<Message> children;
  for (const Entry& entry : entries_) {
    if (entry.id != id) continue;
    RC_ASSIGN(children.emplace_back(), Parse(entry.bytes));
  }
  return children;
}

// In the order of the ids, which leaves the postscript's magic at its end.
Message& Message::Replace(int id, std::vector<Entry> entries) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
  const auto place =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.id > id; });
  entries_.insert_range(place, entries | std::views::as_rvalue);
  return *this;
}

Message& Message::Set(int id, uint64_t number) {
  return Replace(id, {{id, Entry::Wire::kVarint, number}});
}

Message& Message::SetFixed64(int id, uint64_t bits) {
  return Replace(id, {{id, Entry::Wire::kFixed64, bits}});
}

Message& Message::SetNumbers(int id, std::span<const uint64_t> numbers) {
  std::string packed;
  for (const uint64_t number : numbers) {
    std::array<uint8_t, 10> varint{};
    packed.append(varint.data(), google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
                                     number, varint.data()));
  }
  return numbers.empty() ? Erase(id) : SetBytes(id, std::move(packed));
}

Message& Message::SetTexts(int id, std::span<const std::string> texts) {
  std::vector<Entry> entries;
  for (const std::string& text : texts) entries.push_back({id, Entry::Wire::kBytes, 0, text});
  return Replace(id, std::move(entries));
}

Message& Message::SetChildren(int id, std::span<const Message> children) {
  std::vector<Entry> entries;
  for (const Message& child : children)
    entries.push_back({id, Entry::Wire::kBytes, 0, child.Serialize()});
  return Replace(id, std::move(entries));
}

}  // namespace recolumn::orc_format
