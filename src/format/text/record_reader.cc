#include "format/text/record_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace recolumn::text_format {
namespace {

// A stretch and its fields stay in the processor's cache.
constexpr size_t kStretchBytes = size_t{128} << 10;
constexpr size_t kLongestRecord = size_t{64} << 20;

}  // namespace

Error InFile(const std::string& path, Error error) {
  if (error.where.starts_with("line ")) error.where = path + ", " + error.where;
  if (error.where.empty()) error.where = path;
  return error;
}

Result<RecordReader> RecordReader::Open(FileReader& file, std::string_view name,
                                        const TextDialect& dialect, int skipped_lines) {
  RC_ASSIGN(auto input, TextInput::Open(file, name));
  RecordReader reader(file.entry().path, std::move(input), dialect);
  std::string& text = reader.waiting_;
  size_t length = 0;
  do {
    RC_TRY(reader.ReadMore(text));
    length = std::max(AfterLines(text, skipped_lines),
                      text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  } while (length == text.size() && !reader.is_end_);
  reader.preamble_ = text.substr(0, length);
  text.erase(0, length);
  reader.at_ = {skipped_lines + 1, static_cast<int64_t>(length)};
  return reader;
}

Status RecordReader::ReadMore(std::string& text) {
  if (is_end_) return {};
  const size_t old_size = text.size();
  if (old_size > kLongestRecord) {
    return FailAt(ErrorKind::kBadInput, fmt::format("{}, line {}", path_, at_.line),
                  fmt::format("the record at offset {} does not end within {}", at_.offset,
                              ByteSize(kLongestRecord)),
                  "look for a quote or a brace that is not closed");
  }
  const size_t wanted = std::max(kStretchBytes, old_size);
  Result<size_t> count;
  text.reserve(old_size + wanted + kPadding);
  text.resize_and_overwrite(old_size + wanted, [&](char* bytes, size_t) {
    count = input_->Read({bytes + old_size, wanted});
    return old_size + count.value_or(0);
  });
  RC_TRY(At(path_, count));
  is_end_ = *count < wanted;
  return {};
}

// Any line may turn out to be the last, so as many as the footer has are held back.
size_t RecordReader::BeforeFooter(std::string_view text) const {
  if (dialect_.footer_lines == 0) return text.size();
  for (int line = 0; line < dialect_.footer_lines + (is_end_ ? 0 : 1); ++line) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    if (text.ends_with('\r')) text.remove_suffix(1);
    text = text.substr(0, text.find_last_of("\r\n") + 1);
  }
  return text.size();
}

Result<bool> RecordReader::Next(std::string& text, Records& records) {
  text.assign(waiting_);
  const int64_t start = at_.offset;
  for (bool needs_more = text.size() < kStretchBytes / 2;; needs_more = true) {
    if (needs_more) RC_TRY(ReadMore(text));
    const size_t size = text.size();
    text.append(kPadding, '\0');
    const std::string_view known = std::string_view(text).substr(0, size);
    Status split =
        SplitRecords(known.substr(0, BeforeFooter(known)), is_end_, dialect_, at_, records);
    if (!split) return std::unexpected(InFile(path_, std::move(split).error()));
    if (!records.all.empty() || is_end_) {
      waiting_ = known.substr(at_.offset - start);
      return !records.all.empty();
    }
    text.resize(size);
  }
}

}  // namespace recolumn::text_format
