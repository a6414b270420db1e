#include "catalog/hive/connection.h"

#include <fmt/format.h>
#include <thrift/TApplicationException.h>
#include <thrift/TOutput.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TSocket.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <mutex>

#include "base/text.h"

namespace recolumn::hive {
namespace {

namespace protocol = apache::thrift::protocol;
namespace transport = apache::thrift::transport;
using apache::thrift::TApplicationException;
using Protocol = protocol::TBinaryProtocolT<transport::TBufferedTransport>;
using thrift::Kind;
using thrift::Value;

constexpr int kConnectMilliseconds = 10'000;
constexpr int kReplyMilliseconds = 600'000;  // As Hive's own client waits.
constexpr int kLongestString = 256 << 20;
constexpr uint32_t kBufferBytes = 64 << 10;

// In the order of Kind.
constexpr std::array kWireTypes = {protocol::T_STRUCT, protocol::T_BOOL,   protocol::T_BYTE,
                                   protocol::T_I16,    protocol::T_I32,    protocol::T_I64,
                                   protocol::T_DOUBLE, protocol::T_STRING, protocol::T_LIST,
                                   protocol::T_SET,    protocol::T_MAP};

protocol::TType WireType(Kind kind) { return kWireTypes[static_cast<size_t>(kind)]; }

Kind KindOf(protocol::TType type) {
  const auto* const found = std::ranges::find(kWireTypes, type);
  if (found == kWireTypes.end()) {
    throw protocol::TProtocolException(protocol::TProtocolException::INVALID_DATA);
  }
  return static_cast<Kind>(found - kWireTypes.begin());
}

template <typename T>
T ReadScalar(Protocol& wire, uint32_t (Protocol::*read)(T&)) {
  T value{};
  (wire.*read)(value);
  return value;
}

Value Read(Protocol& wire, Kind kind, int depth);

void ReadFields(Protocol& wire, Value& value, int depth) {
  std::string name;
  while (true) {
    protocol::TType type{};
    int16_t id = 0;
    wire.readFieldBegin(name, type, id);
    if (type == protocol::T_STOP) return;
    value.items.emplace_back(Read(wire, KindOf(type), depth + 1)).id = id;
  }
}

void ReadItems(Protocol& wire, Value& value, int depth) {
  protocol::TType element{};
  protocol::TType mapped = protocol::T_STRUCT;
  uint32_t size = 0;
  const bool is_map = value.kind == Kind::kMap;
  is_map ? wire.readMapBegin(element, mapped, size) : wire.readListBegin(element, size);
  value.element = KindOf(element);
  value.mapped = KindOf(mapped);
  for (uint32_t i = 0; i < size; ++i) {
    value.items.push_back(Read(wire, value.element, depth + 1));
    if (is_map) value.items.push_back(Read(wire, value.mapped, depth + 1));
  }
}

Value Read(Protocol& wire, Kind kind, int depth) {
  if (depth > thrift::Cursor::kMostDepth) {
    throw protocol::TProtocolException(protocol::TProtocolException::DEPTH_LIMIT);
  }
  Value value{.kind = kind};
  switch (kind) {
    case Kind::kStruct:
      ReadFields(wire, value, depth);
      break;
    case Kind::kBool:
    case Kind::kI8:
      value.number = int{ReadScalar(wire, &Protocol::readByte)};
      break;
    case Kind::kI16:
      value.number = ReadScalar(wire, &Protocol::readI16);
      break;
    case Kind::kI32:
      value.number = ReadScalar(wire, &Protocol::readI32);
      break;
    case Kind::kI64:
    case Kind::kDouble:  // As its bits.
      value.number = ReadScalar(wire, &Protocol::readI64);
      break;
    case Kind::kBinary:
      wire.readBinary(value.bytes);
      break;
    default:
      ReadItems(wire, value, depth);
  }
  return value;
}

void Write(Protocol& wire, const Value& value) {
  switch (value.kind) {
    case Kind::kStruct:
      for (const Value& field : value.items) {
        wire.writeFieldBegin("", WireType(field.kind), field.id);
        Write(wire, field);
      }
      wire.writeFieldStop();
      return;
    case Kind::kBool:
    case Kind::kI8:
      wire.writeByte(static_cast<int8_t>(value.number));
      return;
    case Kind::kI16:
      wire.writeI16(static_cast<int16_t>(value.number));
      return;
    case Kind::kI32:
      wire.writeI32(static_cast<int32_t>(value.number));
      return;
    case Kind::kI64:
    case Kind::kDouble:
      wire.writeI64(value.number);
      return;
    case Kind::kBinary:
      wire.writeBinary(value.bytes);
      return;
    case Kind::kList:
    case Kind::kSet:
      wire.writeListBegin(WireType(value.element), value.items.size());
      break;
    case Kind::kMap:
      wire.writeMapBegin(WireType(value.element), WireType(value.mapped), value.items.size() / 2);
      break;
  }
  for (const Value& item : value.items) Write(wire, item);
}

constexpr const char* kWayRound =
    "save SHOW CREATE TABLE's output as a .sql file and name that instead; after a change, "
    "recolumn prints the statements to run in Hive";

// A server that wants SASL answers a plain call with a status byte: 3 for bad, 4 for error.
Status CheckFirstByte(uint8_t first) {
  if (first == 3 || first == 4) {
    return Fail(ErrorKind::kStorage,
                "this server needs Kerberos or another SASL login, which recolumn does not speak",
                kWayRound);
  }
  if (first == 0x80) return {};
  return Fail(ErrorKind::kStorage, "this server does not speak a metastore's plain Thrift",
              fmt::format("check the port, which is usually 9083; for TLS or HTTP, {}", kWayRound));
}

}  // namespace

std::string Server::Text() const {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

struct Connection::Wire {
  explicit Wire(const Server& server)
      : limits(std::make_shared<apache::thrift::TConfiguration>(std::numeric_limits<int>::max())),
        socket(std::make_shared<transport::TSocket>(server.host, server.port, limits)),
        buffer(std::make_shared<transport::TBufferedTransport>(socket, kBufferBytes, limits)),
        protocol(buffer, kLongestString, 0, /*strict_read=*/true, /*strict_write=*/true) {}

  std::shared_ptr<apache::thrift::TConfiguration> limits;
  std::shared_ptr<transport::TSocket> socket;
  std::shared_ptr<transport::TBufferedTransport> buffer;
  Protocol protocol;
  int32_t sequence = 0;
};

Connection::Connection(std::unique_ptr<Wire> wire) : wire_(std::move(wire)) {}
Connection::~Connection() = default;

Result<std::unique_ptr<Connection>> Connection::Open(const Server& server) {
  // The library would print its own account of each failure.
  static std::once_flag silenced;
  std::call_once(silenced,
                 [] { apache::thrift::GlobalOutput.setOutputFunction([](const char*) {}); });
  try {
    auto wire = std::make_unique<Wire>(server);
    wire->socket->setConnTimeout(kConnectMilliseconds);
    wire->socket->setSendTimeout(kReplyMilliseconds);
    wire->socket->setRecvTimeout(kReplyMilliseconds);
    wire->buffer->open();
    return std::unique_ptr<Connection>(new Connection(std::move(wire)));
  } catch (const apache::thrift::TException& error) {
    return Fail(ErrorKind::kConflict,
                fmt::format("cannot reach a metastore at {} ({})", server.Text(), error.what()),
                "check the host and the port against hive.metastore.uris");
  }
}

Result<Value> Connection::Call(const std::string& method, const Value& arguments) {
  Protocol& wire = wire_->protocol;
  try {
    wire.writeMessageBegin(method, protocol::T_CALL, ++wire_->sequence);
    Write(wire, arguments);
    wire_->buffer->flush();

    uint32_t length = 1;
    if (wire_->buffer->peek()) RC_TRY(CheckFirstByte(*wire_->buffer->borrow(nullptr, &length)));
    std::string name;
    protocol::TMessageType type = protocol::T_REPLY;
    int32_t sequence = 0;
    wire.readMessageBegin(name, type, sequence);
    Value reply = Read(wire, Kind::kStruct, 0);
    if (type == protocol::T_REPLY) return reply;
    const bool is_unknown = reply[2].number == TApplicationException::UNKNOWN_METHOD;
    return Fail(is_unknown ? ErrorKind::kNotFound : ErrorKind::kConflict,
                fmt::format("the metastore failed in {}: {}", method, Printable(reply[1].bytes)));
  } catch (const apache::thrift::TException& error) {
    // A server that wants a login may hang up before its refusal arrives.
    const bool is_first = wire_->sequence == 1;
    return Fail(ErrorKind::kConflict,
                fmt::format("the metastore did not answer {} ({})", method, error.what()),
                is_first ? fmt::format("if it needs Kerberos or TLS, {}", kWayRound) : "");
  }
}

}  // namespace recolumn::hive
