#include "format/orc/tail.h"

#include <algorithm>

#include "base/limits.h"
#include "format/orc/fields.h"
#include "storage/whole_file.h"

namespace recolumn::orc_format {
namespace {

constexpr int64_t kFirstRead = 8192;
constexpr uint64_t kUsualBlockSize = 256 << 10;
constexpr uint64_t kLargestBlockSize = (8 << 20) - 1;  // What a chunk's header can express.

}  // namespace

Result<Message> PostscriptOf(std::string_view end) {
  const size_t length = end.empty() ? 0 : static_cast<uint8_t>(end.back());
  if (length == 0 || length >= end.size()) return Damaged("it has no postscript");
  return Message::Parse(end.substr(end.size() - 1 - length, length));
}

Result<Tail> Tail::Read(FileReader& file) {
  const int64_t size = file.entry().version.size;
  const int64_t start = std::max<int64_t>(0, size - kFirstRead);
  RC_ASSIGN(const std::string end, ReadRange(file, start, size - start));
  Tail tail;
  RC_ASSIGN(tail.postscript, PostscriptOf(end));
  const uint64_t block_size = tail.postscript.Number(postscript::kBlockSize);
  tail.compression = {tail.postscript.Number(postscript::kCodec),
                      block_size == 0 ? kUsualBlockSize : std::min(block_size, kLargestBlockSize)};

  const uint64_t footer_end = size - 1 - static_cast<uint8_t>(end.back());
  const uint64_t footer_length = tail.postscript.Number(postscript::kFooterLength);
  const uint64_t metadata_length = tail.postscript.Number(postscript::kMetadataLength);
  if (footer_length > footer_end || metadata_length > footer_end - footer_length)
    return Damaged("its footer is longer than the file");
  if (footer_length > kLargestOrcFooter) return FooterTooLarge(kLargestOrcFooter);
  const int64_t footer_start = footer_end - footer_length;
  tail.content_end = footer_start - metadata_length;
  RC_ASSIGN(const std::string stored, footer_start < start
                                          ? ReadRange(file, footer_start, footer_length)
                                          : end.substr(footer_start - start, footer_length));
  RC_ASSIGN(tail.footer,
            tail.compression.Unpack(stored, kLargestOrcFooter).and_then(Message::Parse));
  return tail;
}

Result<Message> Tail::ReadMessage(FileReader& file, int64_t offset, int64_t length) const {
  RC_ASSIGN(const std::string stored, ReadRange(file, offset, length));
  return compression.Unpack(stored).and_then(Message::Parse);
}

Result<std::vector<std::vector<Message>>> Tail::ReadStripeStatistics(FileReader& file) const {
  RC_ASSIGN(const Message all,
            ReadMessage(file, content_end, postscript.Number(postscript::kMetadataLength)));
  RC_ASSIGN(const std::vector<Message> stripes, all.Children(metadata::kStripes));
  std::vector<std::vector<Message>> statistics;
  for (const Message& stripe : stripes) {
    RC_ASSIGN(statistics.emplace_back(), stripe.Children(metadata::kColumns));
  }
  return statistics;
}

std::string Tail::Serialize(std::span<const std::vector<Message>> stripe_statistics) const {
  std::vector<Message> stripes;
  for (const auto& columns : stripe_statistics)
    stripes.push_back(Message().SetChildren(metadata::kColumns, columns));
  const std::string statistics =
      compression.Pack(Message().SetChildren(metadata::kStripes, stripes).Serialize());
  const std::string packed_footer = compression.Pack(footer.Serialize());
  const std::string script = Message(postscript)
                                 .Set(postscript::kMetadataLength, statistics.size())
                                 .Set(postscript::kFooterLength, packed_footer.size())
                                 .Serialize();
  return statistics + packed_footer + script + static_cast<char>(script.size());
}

}  // namespace recolumn::orc_format
