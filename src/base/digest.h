// Hashes that tell contents apart. They guard against faults, not attackers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace recolumn {

/// The result does not depend on how the bytes are divided among the calls.
class Digest {
 public:
  Digest();

  void Add(std::string_view bytes);
  template <typename T>
  void Add(std::span<const T> items) {
    Add(std::string_view(reinterpret_cast<const char*>(items.data()), items.size_bytes()));
  }
  uint64_t value() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

/// 128 bits, as 32 hexadecimal digits.
std::string HexDigest(std::string_view bytes);

/// What a Digest of these bytes alone would give, and quicker.
uint64_t ShortDigest(std::string_view bytes);

}  // namespace recolumn
