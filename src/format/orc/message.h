// Protobuf data with no schema, so that fields from newer writers survive an edit.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace recolumn::orc_format {

/// Reading a field that is missing gives 0 or nothing. Of several with one id, the last counts.
class Message {
 public:
  static Result<Message> Parse(std::string_view bytes);
  std::string Serialize() const;

  bool Has(int id) const { return Find(id) != nullptr; }
  /// A varint, or the bits of a fixed-width field.
  uint64_t Number(int id) const;
  std::string_view Bytes(int id) const;
  /// Packed or not.
  std::vector<uint64_t> Numbers(int id) const;
  std::vector<std::string> Texts(int id) const;
  Result<std::vector<Message>> Children(int id) const;

  // Each replaces all fields with the id, and returns the message.
  Message& Set(int id, uint64_t number);
  Message& SetFixed64(int id, uint64_t bits);
  Message& SetBytes(int id, std::string bytes) { return SetTexts(id, {&bytes, 1}); }
  Message& SetNumbers(int id, std::span<const uint64_t> numbers);
  Message& SetTexts(int id, std::span<const std::string> texts);
  Message& SetChildren(int id, std::span<const Message> children);
  Message& Erase(int id) { return Replace(id, {}); }

 private:
  struct Entry {
    enum class Wire { kVarint, kFixed32, kFixed64, kBytes };
    int id = 0;
    Wire wire = Wire::kVarint;
    uint64_t number = 0;
    std::string bytes;
  };

  const Entry* Find(int id) const;
  Message& Replace(int id, std::vector<Entry> entries);

  std::vector<Entry> entries_;
};

/// For a file that does not hold what it claims.
std::unexpected<Error> Damaged(std::string_view how);

}  // namespace recolumn::orc_format
