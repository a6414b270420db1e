// Picks a few fields out of Thrift's compact encoding.
//
// A survey skips nearly every byte of every footer, and libthrift takes four times as long over
// that. Whatever is edited or written goes through libthrift.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/thrift_cursor.h"

namespace recolumn::parquet_format {

/// Damaged or cut input sets `failed`, after which every call finds nothing and returns at once.
class Skimmer {
 public:
  /// The codes on the wire. Unlike thrift::Kind they take no translating, and a boolean field has
  /// its value in its code.
  enum class Wire : uint8_t {
    kStop,
    kTrue,
    kFalse,
    kI8,
    kI16,
    kI32,
    kI64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct,
  };

  explicit Skimmer(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  bool failed() const { return failed_; }
  const char* position() const { return at_; }

  /// Calls `visit(id, wire)` for each field of a struct. It consumes the value and answers true, or
  /// answers false to have it skipped.
  template <typename Visit>
  void Fields(Wire wire, Visit visit) {
    if (wire != Wire::kStruct) Reject();
    int16_t id = 0;
    for (uint8_t header = Byte(); WireOf(header) != Wire::kStop; header = Byte()) {
      id = static_cast<int16_t>(header >> 4 == 0 ? Signed() : id + (header >> 4));
      if (!visit(id, WireOf(header))) Skip(WireOf(header));
    }
  }

  /// Calls `visit(wire, index)` for each element of a list, which it must consume.
  template <typename Visit>
  void Elements(Wire wire, Visit visit) {
    if (wire != Wire::kList && wire != Wire::kSet) Reject();
    const uint8_t header = Byte();
    const uint64_t size = header >> 4 == kLongList ? Varint() : header >> 4;
    for (uint64_t i = 0; i < size && !failed_; ++i) visit(ElementOf(header), i);
  }

  int64_t Integer(Wire wire) {
    if (wire == Wire::kI8) return static_cast<int8_t>(Byte());
    if (!IsVarint(wire)) Reject();
    return Signed();
  }

  /// A view of the input.
  std::string_view Bytes(Wire wire) {
    if (wire != Wire::kBinary) Reject();
    return Take(Varint());
  }

  void Skip(Wire wire) {
    if (IsVarint(wire)) {
      Varint();
    } else if (wire == Wire::kBinary) {
      Take(Varint());
    } else if (wire != Wire::kTrue && wire != Wire::kFalse) {
      SkipOther(wire);
    }
  }

 private:
  static constexpr int kLongList = 15;

  static Wire WireOf(uint8_t header) { return static_cast<Wire>(header & 15); }
  static bool IsVarint(Wire wire) { return wire >= Wire::kI16 && wire <= Wire::kI64; }

  /// In a container a boolean takes a byte.
  static Wire ElementOf(uint8_t header) {
    const Wire wire = WireOf(header);
    return wire == Wire::kTrue || wire == Wire::kFalse ? Wire::kI8 : wire;
  }

  void Reject() {
    failed_ = true;
    at_ = end_;
  }

  uint8_t Byte() {
    if (at_ != end_) [[likely]]
      return static_cast<uint8_t>(*at_++);
    failed_ = true;
    return 0;
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 127U} << shift;
      if (byte < 128) return value;
    }
    Reject();
    return 0;
  }

  int64_t Signed() {
    const uint64_t zigzag = Varint();
    return static_cast<int64_t>((zigzag >> 1) ^ -(zigzag & 1));
  }

  std::string_view Take(uint64_t length) {
    if (length > static_cast<uint64_t>(end_ - at_)) {
      Reject();
      return {};
    }
    at_ += length;
    return {at_ - length, length};
  }

  void SkipOther(Wire wire) {
    if (++depth_ > thrift::Cursor::kMostDepth) Reject();
    if (wire == Wire::kStruct) {
      Fields(wire, [](int16_t, Wire) { return false; });
    } else if (wire == Wire::kList || wire == Wire::kSet) {
      Elements(wire, [&](Wire element, uint64_t) { Skip(element); });
    } else if (wire == Wire::kMap) {
      SkipMap();
    } else if (wire == Wire::kI8 || wire == Wire::kDouble) {
      Take(wire == Wire::kI8 ? 1 : sizeof(double));
    } else {
      Reject();
    }
    --depth_;
  }

  void SkipMap() {
    const uint64_t size = Varint();
    const uint8_t wires = size == 0 ? 0 : Byte();
    for (uint64_t i = 0; i < size && !failed_; ++i) {
      Skip(ElementOf(wires >> 4));
      Skip(ElementOf(wires));
    }
  }

  const char* at_;
  const char* end_;
  int depth_ = 0;
  bool failed_ = false;
};

}  // namespace recolumn::parquet_format
