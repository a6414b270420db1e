// Hashes that tell contents apart. They guard against faults, not attackers.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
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

/// For the many short values of a column, where a call would cost more than the hash.
inline uint64_t ValueDigest(std::string_view bytes) {
  const size_t size = bytes.size();
  if (size > 2 * sizeof(uint64_t)) return ShortDigest(bytes);
  const auto load = [&]<typename Word>(Word word, size_t at) -> uint64_t {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    return word;
  };
  // Two reads that may overlap cover every byte.
  uint64_t first = 0;
  uint64_t last = 0;
  if (size >= 8) {
    first = load(uint64_t(), 0);
    last = load(uint64_t(), size - 8);
  } else if (size >= 4) {
    first = load(uint32_t(), 0);
    last = load(uint32_t(), size - 4);
  } else if (size > 0) {
    first = load(uint8_t(), 0) << 8 | load(uint8_t(), size / 2);
    last = load(uint8_t(), size - 1);
  }
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  return std::rotl((first + size) * kOdd, 29) * kOdd + last + (size << 56);
}

}  // namespace recolumn
