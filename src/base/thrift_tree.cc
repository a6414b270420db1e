#include "base/thrift_tree.h"

#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <algorithm>
#include <array>
#include <bit>

namespace recolumn::thrift {
namespace {

namespace protocol = apache::thrift::protocol;
using apache::thrift::transport::TMemoryBuffer;
using Writer = protocol::TCompactProtocolT<TMemoryBuffer>;

protocol::TType WireType(Kind kind) {
  constexpr std::array kTypes = {protocol::T_STRUCT, protocol::T_BOOL,   protocol::T_BYTE,
                                 protocol::T_I16,    protocol::T_I32,    protocol::T_I64,
                                 protocol::T_DOUBLE, protocol::T_STRING, protocol::T_LIST,
                                 protocol::T_SET,    protocol::T_MAP};
  return kTypes[static_cast<size_t>(kind)];
}

// Items wait on one stack until their number is known, so that each value allocates once.
class TreeReader {
 public:
  TreeReader(Cursor& cursor, FieldFilter wants) : cursor_(cursor), wants_(wants) {}

  Value Read(Kind kind, int16_t id = 0) {
    Value value{.kind = kind, .id = id};
    if (kind == Kind::kBinary) {
      value.bytes = cursor_.Bytes(kind);
    } else if (kind != Kind::kStruct && kind < Kind::kList) {
      value.number = cursor_.Number(kind);
    } else {
      ReadItems(value);
    }
    return value;
  }

 private:
  void ReadItems(Value& value) {
    if (++depth_ > Cursor::kMostDepth)
      throw protocol::TProtocolException(protocol::TProtocolException::DEPTH_LIMIT);
    const auto first = std::ssize(waiting_);
    if (value.kind == Kind::kStruct) {
      cursor_.Fields(value.kind, [&](int16_t id, Kind kind) {
        path_.push_back(id);
        const bool is_wanted = wants_ == nullptr || wants_(path_);
        if (is_wanted) waiting_.push_back(Read(kind, id));
        path_.pop_back();
        return is_wanted;
      });
    } else {
      const Cursor::Container container = cursor_.BeginContainer(value.kind);
      value.element = container.element;
      value.mapped = container.mapped;
      for (uint32_t i = 0; i < container.size; ++i) {
        waiting_.push_back(Read(value.element));
        if (value.kind == Kind::kMap) waiting_.push_back(Read(value.mapped));
      }
    }
    value.items.assign(std::make_move_iterator(waiting_.begin() + first),
                       std::make_move_iterator(waiting_.end()));
    waiting_.resize(first);
    --depth_;
  }

  Cursor& cursor_;
  FieldFilter wants_;
  std::vector<Value> waiting_;
  std::vector<int16_t> path_;
  int depth_ = 0;
};

void Write(Writer& writer, const Value& value) {
  switch (value.kind) {
    case Kind::kStruct:
      writer.writeStructBegin("");
      for (const Value& field : value.items) {
        writer.writeFieldBegin("", WireType(field.kind), field.id);
        Write(writer, field);
      }
      writer.writeFieldStop();
      writer.writeStructEnd();
      return;
    case Kind::kBool:
      writer.writeBool(value.number != 0);
      return;
    case Kind::kI8:
      writer.writeByte(static_cast<int8_t>(value.number));
      return;
    case Kind::kI16:
    case Kind::kI32:
    case Kind::kI64:
      writer.writeI64(value.number);
      return;
    case Kind::kDouble:
      writer.writeDouble(std::bit_cast<double>(value.number));
      return;
    case Kind::kBinary:
      writer.writeBinary(value.bytes);
      return;
    case Kind::kList:
    case Kind::kSet:
      writer.writeListBegin(WireType(value.element), value.items.size());
      break;
    case Kind::kMap:
      writer.writeMapBegin(WireType(value.element), WireType(value.mapped), value.items.size() / 2);
      break;
  }
  for (const Value& item : value.items) Write(writer, item);
}

}  // namespace

const Value* Value::Find(int16_t field) const {
  if (kind != Kind::kStruct) return nullptr;
  const auto found = std::ranges::find(items, field, &Value::id);
  return found == items.end() ? nullptr : &*found;
}

Value* Value::Find(int16_t field) { return const_cast<Value*>(std::as_const(*this).Find(field)); }

const Value& Value::operator[](int16_t field) const {
  static const Value kMissing;
  const Value* found = Find(field);
  return found != nullptr ? *found : kMissing;
}

std::optional<int64_t> Value::Optional(int16_t field) const {
  const Value* found = Find(field);
  if (found == nullptr || found->kind == Kind::kStruct || found->kind > Kind::kI64) return {};
  return found->number;
}

Value& Value::Set(int16_t field, Value value) {
  value.id = field;
  if (Value* found = Find(field)) {
    *found = std::move(value);
  } else {
    const auto later = std::ranges::find_if(items, [&](const Value& v) { return v.id > field; });
    items.insert(later, std::move(value));
  }
  return *this;
}

Value& Value::Erase(int16_t field) {
  std::erase_if(items, [&](const Value& item) { return item.id == field; });
  return *this;
}

Value Bool(bool value) { return {.kind = Kind::kBool, .number = value ? 1 : 0}; }
Value I8(int64_t value) { return {.kind = Kind::kI8, .number = value}; }
Value I32(int64_t value) { return {.kind = Kind::kI32, .number = value}; }
Value I64(int64_t value) { return {.kind = Kind::kI64, .number = value}; }
Value Binary(std::string value) { return {.kind = Kind::kBinary, .bytes = std::move(value)}; }

Value List(Kind element, std::vector<Value> items) {
  return {.kind = Kind::kList, .element = element, .items = std::move(items)};
}

Value Single(int16_t field, Value value) {
  Value single;
  single.Set(field, std::move(value));
  return single;
}

Value Read(Cursor& cursor, Kind kind) { return TreeReader(cursor, nullptr).Read(kind); }

Result<Value> Parse(std::string_view bytes, size_t* length, FieldFilter wants) {
  Value value;
  RC_ASSIGN(const size_t consumed, Walk(bytes, [&](Cursor& cursor) {
              value = TreeReader(cursor, wants).Read(Kind::kStruct);
            }));
  if (length != nullptr) *length = consumed;
  return value;
}

std::string Serialize(const Value& value) {
  const auto buffer = std::make_shared<TMemoryBuffer>();
  Writer writer(buffer);
  Write(writer, value);
  return buffer->getBufferAsString();
}

}  // namespace recolumn::thrift
