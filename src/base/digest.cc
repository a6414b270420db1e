#include "base/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace recolumn {

Digest::Digest() : state_(XXH3_createState(), [](XXH3_state_s* state) { XXH3_freeState(state); }) {
  XXH3_64bits_reset(state_.get());
}

void Digest::Add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

uint64_t Digest::value() const { return XXH3_64bits_digest(state_.get()); }

std::string HexDigest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

uint64_t ShortDigest(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace recolumn
