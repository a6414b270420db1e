#include "format/text/records.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

namespace recolumn::text_format {
namespace {

// Finds the bytes that mean something to a splitter, a block at a time.
class MarkFinder {
 public:
  MarkFinder(std::string_view text, std::array<char, 5> marks) : text_(text) {
    for (size_t i = 0; i < marks.size(); ++i) patterns_[i] += marks[i];
  }

  // The position of the next one, or at least the text's size.
  [[gnu::always_inline]] size_t Next() {
    while (found_ == 0) {
      if (next_block_ >= text_.size()) return text_.size();
      for (size_t at = 0; at < kBlock; at += sizeof(Bytes))
        found_ |= MarksAt(next_block_ + at) << at;
      next_block_ += kBlock;
    }
    const size_t position = next_block_ - kBlock + std::countr_zero(found_);
    found_ &= found_ - 1;
    return position;
  }

 private:
  using Bytes [[gnu::vector_size(16)]] = char;
  static constexpr size_t kBlock = 64;
  static_assert(kBlock <= kPadding);

  // One bit for each of sixteen bytes.
  [[nodiscard]] uint64_t MarksAt(size_t position) const {
    Bytes bytes;
    std::memcpy(&bytes, text_.data() + position, sizeof bytes);
    const auto hits = (bytes == patterns_[0]) | (bytes == patterns_[1]) | (bytes == patterns_[2]) |
                      (bytes == patterns_[3]) | (bytes == patterns_[4]);
    // The product gathers one bit of each byte in its top byte.
    const auto gather = [](uint64_t word) {
      return (word & 0x8040201008040201) * 0x0101010101010101 >> 56;
    };
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(hits);
    return gather(low) | gather(high) << 8;
  }

  std::string_view text_;
  Bytes patterns_[5] = {};  // NOLINT(modernize-avoid-c-arrays): a template drops the attribute.
  size_t next_block_ = 0;
  uint64_t found_ = 0;
};

class FieldSplitter {
 public:
  FieldSplitter(std::string_view text, const TextDialect& dialect, TextPosition& at, Records& out)
      : text_(text),
        separator_(dialect.separator()),
        quote_(dialect.quote),
        escape_(dialect.escape),
        at_(at),
        out_(out),
        finder_(text, {separator_, '\n', '\r', quote_ != 0 ? quote_ : '\n',
                       escape_ != 0 ? escape_ : '\n'}) {}

  Status Run(bool is_end) {
    // What the last byte means may depend on the one after it.
    const size_t end = is_end || text_.empty() ? text_.size() : text_.size() - 1;
    for (size_t i = finder_.Next(); i < end; i = finder_.Next()) {
      const char c = text_[i];
      if (in_quotes_) {
        TakeQuoted(i);
      } else if (c == separator_) [[likely]] {
        EndField(i, 1);
      } else if (c == '\n' || c == '\r') {
        EndRecord(i);
      } else if (c == quote_) {
        in_quotes_ = text_.find_first_not_of(' ', field_start_) == i;
        marks_ |= in_quotes_ ? Record::kQuoted : Record::kStrayQuote;
      } else {
        marks_ |= Record::kEscaped;
        if (quote_ == 0 && (Follows(i, separator_) || Follows(i, escape_))) finder_.Next();
      }
    }
    if (!is_end || record_start_ == text_.size()) return {};
    if (in_quotes_) {
      return FailAt(ErrorKind::kBadInput, fmt::format("line {}", at_.line),
                    "a quote opens here, and is never closed",
                    "close it, or declare the table without quotes");
    }
    EndRecord(text_.size());
    return {};
  }

 private:
  bool Follows(size_t i, char c) const { return i + 1 < text_.size() && text_[i + 1] == c; }

  void TakeQuoted(size_t i) {
    const char c = text_[i];
    if (c == '\n' || c == '\r') {
      marks_ |= Record::kSpansLines;
      inner_lines_ += BreakAt(text_, i) == 1 ? 1 : 0;
    } else if (c == quote_ && Follows(i, quote_)) {
      finder_.Next();
    } else if (c == quote_) {
      in_quotes_ = false;
      const size_t next = text_.find_first_not_of(' ', i + 1);
      if (next < text_.size() && text_[next] != separator_ && BreakAt(text_, next) == 0)
        marks_ |= Record::kStrayQuote;
    } else if (c != separator_) {
      marks_ |= Record::kEscaped;
      if (Follows(i, quote_) || Follows(i, escape_)) finder_.Next();
    }
  }

  void EndField(size_t end, size_t gap) {
    out_.fields.emplace_back(text_.data() + field_start_, end - field_start_);
    field_start_ = end + gap;
  }

  void EndRecord(size_t end) {
    const size_t gap = BreakAt(text_, end);
    if (gap == 2) finder_.Next();
    EndField(end, gap);
    const auto fields = static_cast<uint32_t>(out_.fields.size());
    out_.all.push_back({{},
                        text_.substr(record_start_, end - record_start_),
                        text_.substr(end, gap),
                        at_.line,
                        at_.offset,
                        first_field_,
                        fields - first_field_,
                        std::exchange(marks_, 0)});
    at_.line += 1 + std::exchange(inner_lines_, 0);
    at_.offset += end + gap - record_start_;
    record_start_ = end + gap;
    first_field_ = fields;
  }

  std::string_view text_;
  char separator_;
  char quote_;
  char escape_;
  TextPosition& at_;
  Records& out_;
  MarkFinder finder_;
  size_t record_start_ = 0;
  size_t field_start_ = 0;
  uint32_t first_field_ = 0;
  int inner_lines_ = 0;
  uint8_t marks_ = 0;
  bool in_quotes_ = false;
};

std::unexpected<Error> BadJson(TextPosition at, std::string_view what) {
  return FailAt(ErrorKind::kBadInput, fmt::format("line {}", at.line),
                fmt::format("the JSON at offset {} {}", at.offset, what),
                "mend or remove that line");
}

// Where the object that `text` starts with ends. Empty if it does not.
std::optional<size_t> ObjectEnd(std::string_view text, int& breaks) {
  MarkFinder finder(text, {'{', '}', '"', '\\', '\n'});
  int depth = 0;
  bool in_string = false;
  for (size_t i = finder.Next();
       i + (text[std::min(i, text.size() - 1)] == '\\' ? 1 : 0) < text.size(); i = finder.Next()) {
    const char c = text[i];
    if (c == '\n') ++breaks;
    if (c == '"') in_string = !in_string;
    if (c == '\\' && (text[i + 1] == '"' || text[i + 1] == '\\')) finder.Next();
    if (c == '{' && !in_string) ++depth;
    if (c == '}' && !in_string && --depth == 0) return i + 1;
  }
  return std::nullopt;
}

Status SplitObjects(std::string_view text, bool is_end, TextPosition& at, Records& out) {
  while (!text.empty()) {
    const size_t start = std::min(text.find_first_not_of(" \t,[]"), text.size());
    size_t end = start;
    int breaks = 0;
    if (start < text.size() && BreakAt(text, start) == 0) {
      const TextPosition place{at.line, at.offset + static_cast<int64_t>(start)};
      if (text[start] != '{') return BadJson(place, "is no object");
      const auto length = ObjectEnd(text.substr(start), breaks);
      if (!length) return is_end ? BadJson(place, "is cut off") : Status();
      end += *length;
    }
    size_t next = std::min(text.find_first_not_of(" \t,]", end), text.size());
    if (!is_end && next + 1 >= text.size()) return {};
    const size_t gap = BreakAt(text, next);
    Record record{text.substr(0, start), text.substr(start, end - start),
                  text.substr(end, next + gap - end), at.line,
                  at.offset + static_cast<int64_t>(start)};
    if (record.lead.find_first_of(",[]") != std::string_view::npos)
      record.marks |= Record::kInArray;
    if (breaks > 0) record.marks |= Record::kSpansLines;
    if (gap == 0 && next < text.size()) record.marks |= Record::kSharesLine;
    out.all.push_back(record);
    next += gap;
    at = {at.line + breaks + (gap > 0 ? 1 : 0), at.offset + static_cast<int64_t>(next)};
    text.remove_prefix(next);
  }
  return {};
}

}  // namespace

Status SplitRecords(std::string_view text, bool is_end, const TextDialect& dialect,
                    TextPosition& at, Records& out) {
  out.all.clear();
  out.fields.clear();
  return dialect.IsJson() ? SplitObjects(text, is_end, at, out)
                          : FieldSplitter(text, dialect, at, out).Run(is_end);
}

size_t AfterLines(std::string_view text, int count) {
  size_t position = 0;
  for (; count > 0 && position < text.size(); --count) {
    position = std::min(text.find_first_of("\r\n", position), text.size());
    position += BreakAt(text, position);
  }
  return position;
}

}  // namespace recolumn::text_format
