#include "format/orc/plain_chunks.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <span>

#include "format/orc/fields.h"

namespace recolumn::orc_format {
namespace {

// How many positions an index entry has for a stream after its byte offset: one within a run of
// values, and another within a byte of bits. Empty if the entry has none for it.
std::optional<size_t> PositionsWithin(uint64_t stream, orc::TypeKind kind, bool has_dictionary) {
  if (stream == orc::StreamKind_PRESENT || kind == orc::BOOLEAN) return 2;
  if (has_dictionary)
    return stream == orc::StreamKind_DATA ? std::optional<size_t>(1) : std::nullopt;
  constexpr std::array kWithoutRuns = {orc::FLOAT,   orc::DOUBLE, orc::DECIMAL, orc::STRING,
                                       orc::VARCHAR, orc::CHAR,   orc::BINARY};
  return stream == orc::StreamKind_DATA && std::ranges::contains(kWithoutRuns, kind) ? 0 : 1;
}

// An offset becomes that of its chunk, and the one within it.
Result<std::string> IndexIntoChunks(std::string_view plain, std::span<const size_t> layout,
                                    uint64_t block_size) {
  RC_ASSIGN(Message index, Message::Parse(plain));
  RC_ASSIGN(std::vector<Message> entries, index.Children(row_index::kEntries));
  for (Message& entry : entries) {
    const std::vector<uint64_t> old = entry.Numbers(row_index::kPositions);
    if (old.size() != std::accumulate(layout.begin(), layout.end(), layout.size())) {
      return Fail(ErrorKind::kInternal, "a new index has other positions than its streams need");
    }
    std::vector<uint64_t> positions;
    auto next = old.begin();
    for (const size_t within : layout) {
      positions.push_back(*next / block_size * (block_size + Compression::kHeaderBytes));
      positions.push_back(*next % block_size);
      positions.insert(positions.end(), next + 1, next + 1 + within);
      next += 1 + within;
    }
    entry.SetNumbers(row_index::kPositions, positions);
  }
  return index.SetChildren(row_index::kEntries, entries).Serialize();
}

}  // namespace

Status WrapInChunks(NewColumn& column, orc::TypeKind kind, const Compression& compression) {
  const auto has = [&](uint64_t stream) {
    return std::ranges::contains(column.streams, stream, &NewStream::kind);
  };
  std::vector<size_t> layout;
  for (const auto stream : {orc::StreamKind_PRESENT, orc::StreamKind_DATA, orc::StreamKind_LENGTH,
                            orc::StreamKind_SECONDARY}) {
    const auto within = PositionsWithin(stream, kind, has(orc::StreamKind_DICTIONARY_DATA));
    if (has(stream) && within) layout.push_back(*within);
  }
  for (NewStream& stream : column.streams) {
    if (stream.kind == orc::StreamKind_ROW_INDEX) {
      RC_ASSIGN(stream.bytes, IndexIntoChunks(stream.bytes, layout, compression.block_size));
    }
    stream.bytes = compression.Pack(stream.bytes);
  }
  return {};
}

}  // namespace recolumn::orc_format
