#include "format/orc/compression.h"

#include <arrow/util/compression.h>

#include <memory>
#include <orc/Common.hh>
#include <orc/Exceptions.hh>
#include <span>

#include "base/text.h"
#include "format/orc/message.h"

// The library exports this, but leaves it out of its headers.
namespace orc {
// NOLINTNEXTLINE(readability-identifier-naming)
uint64_t lzoDecompress(const char* in, const char* in_end, char* out, char* out_end);
}  // namespace orc

namespace recolumn::orc_format {
namespace {

std::unique_ptr<arrow::util::Codec> CodecFor(uint64_t codec) {
  using arrow::util::Codec;
  arrow::util::GZipCodecOptions deflate;
  deflate.gzip_format = arrow::util::GZipFormat::DEFLATE;
  switch (codec) {
    case orc::CompressionKind_ZLIB:
      return Codec::Create(arrow::Compression::GZIP, deflate).ValueOr(nullptr);
    case orc::CompressionKind_SNAPPY:
      return Codec::Create(arrow::Compression::SNAPPY).ValueOr(nullptr);
    case orc::CompressionKind_LZ4:
      return Codec::Create(arrow::Compression::LZ4).ValueOr(nullptr);
    case orc::CompressionKind_ZSTD:
      return Codec::Create(arrow::Compression::ZSTD).ValueOr(nullptr);
    default:
      return nullptr;
  }
}

const uint8_t* AsBytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

arrow::Result<int64_t> DecompressChunk(arrow::util::Codec* codec, std::string_view chunk,
                                       std::span<char> block) {
  auto* out = reinterpret_cast<uint8_t*>(block.data());
  if (codec == nullptr) {
    try {
      return orc::lzoDecompress(chunk.data(), chunk.data() + chunk.size(), block.data(),
                                block.data() + block.size());
    } catch (const orc::ParseError& thrown) {
      return arrow::Status::Invalid(thrown.what());
    }
  }
  // In one call, Arrow's ZSTD wants to be told the exact size.
  if (codec->compression_type() != arrow::Compression::ZSTD)
    return codec->Decompress(chunk.size(), AsBytes(chunk), block.size(), out);
  ARROW_ASSIGN_OR_RAISE(const auto stream, codec->MakeDecompressor());
  ARROW_ASSIGN_OR_RAISE(const auto done,
                        stream->Decompress(chunk.size(), AsBytes(chunk), block.size(), out));
  return done.bytes_written;
}

// Empty if that saves nothing.
std::string CompressChunk(arrow::util::Codec* codec, std::string_view plain) {
  if (codec == nullptr) return {};
  std::string packed(codec->MaxCompressedLen(plain.size(), AsBytes(plain)), '\0');
  const size_t size = codec
                          ->Compress(plain.size(), AsBytes(plain), packed.size(),
                                     reinterpret_cast<uint8_t*>(packed.data()))
                          .ValueOr(0);
  packed.resize(size < plain.size() ? size : 0);
  return packed;
}

}  // namespace

bool Compression::CanCompress() const { return codec != orc::CompressionKind_LZO; }

Result<std::string> Compression::Unpack(std::string_view stream, size_t most_bytes) const {
  if (codec == orc::CompressionKind_NONE) return std::string(stream);
  const auto library = CodecFor(codec);
  if (!library && CanCompress()) return Damaged("its codec is unknown");
  std::string plain;
  const auto block = std::make_unique_for_overwrite<char[]>(block_size);
  while (!stream.empty()) {
    if (stream.size() < kHeaderBytes) return Damaged("a stream ends within a header");
    const uint8_t* bytes = AsBytes(stream);
    const uint32_t header = bytes[0] | bytes[1] << 8 | bytes[2] << 16;
    const std::string_view chunk = stream.substr(kHeaderBytes, header >> 1);
    stream.remove_prefix(kHeaderBytes + chunk.size());
    if ((header & 1) != 0) {
      plain += chunk;
      continue;
    }
    const auto size = DecompressChunk(library.get(), chunk, {block.get(), block_size});
    if (!size.ok()) return Damaged("a stream cannot be decompressed");
    if (plain.size() > most_bytes)
      return Damaged("a footer or a stream unpacks to more than " +
                     ByteSize(static_cast<int64_t>(most_bytes)));
    plain.append(block.get(), *size);
  }
  return plain;
}

std::string Compression::Pack(std::string_view plain) const {
  if (codec == orc::CompressionKind_NONE) return std::string(plain);
  const auto library = CodecFor(codec);
  std::string stream;
  for (size_t start = 0; start < plain.size(); start += block_size) {
    const std::string_view block = plain.substr(start, block_size);
    const std::string packed = CompressChunk(library.get(), block);
    const uint32_t header = packed.empty() ? 2 * block.size() + 1 : 2 * packed.size();
    for (size_t i = 0; i < kHeaderBytes; ++i) stream += static_cast<char>(header >> (8 * i));
    stream += packed.empty() ? block : packed;
  }
  return stream;
}

}  // namespace recolumn::orc_format
