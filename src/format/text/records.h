// Cutting text into records and fields. Every byte stays accounted for.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "schema/serde.h"

namespace recolumn::text_format {

/// A line, or several where quotes or a JSON object go on.
struct Record {
  enum Mark : uint8_t {
    kQuoted = 1,
    kEscaped = 2,
    kStrayQuote = 4,  // One that neither opens nor closes a field.
    kSpansLines = 8,
    kInArray = 16,
    kSharesLine = 32,
  };

  std::string_view lead;  // Before a JSON object: blanks, and the punctuation of an array.
  std::string_view bytes;
  std::string_view ending;
  int64_t line = 0;
  int64_t offset = 0;
  uint32_t first_field = 0;
  uint32_t fields = 0;
  uint8_t marks = 0;

  bool Has(Mark mark) const { return (marks & mark) != 0; }
  bool IsBlank() const {
    return bytes.find_first_not_of(' ') == std::string_view::npos && !Has(kInArray);
  }
};

struct Records {
  std::vector<Record> all;
  std::vector<std::string_view> fields;  // With their quotes and escapes.

  std::span<const std::string_view> FieldsOf(const Record& record) const {
    return std::span(fields).subspan(record.first_field, record.fields);
  }
};

struct TextPosition {
  int64_t line = 1;
  int64_t offset = 0;
};

/// Text that is split has to be followed by this many readable bytes.
inline constexpr size_t kPadding = 64;

/// Replaces `out` with the whole records that `text` starts with, and moves `at` past them. Unless
/// `is_end`, more text follows. A failure's place is a line.
Status SplitRecords(std::string_view text, bool is_end, const TextDialect& dialect,
                    TextPosition& at, Records& out);

/// The length of the line break at `position`: 0, 1, or 2 for CRLF.
inline size_t BreakAt(std::string_view text, size_t position) {
  if (position >= text.size() || (text[position] != '\n' && text[position] != '\r')) return 0;
  return text.substr(position, 2) == "\r\n" ? 2 : 1;
}

/// Where the line after the first `count` begins, or the text's end.
size_t AfterLines(std::string_view text, int count);

}  // namespace recolumn::text_format
