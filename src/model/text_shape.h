// What is particular to text files: how one begins, and what can be wrong with a line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "schema/serde.h"
#include "schema/type.h"

namespace recolumn {

/// Lines count from 1.
struct TextShape {
  TextDialect dialect;
  /// Those above the data: a header, and any title. It may not be what the dialect says.
  int skipped_lines = 0;
  int header_line = 0;             // 0 if there is none.
  std::vector<std::string> names;  // The header's cells, or the keys of the first JSON objects.
  size_t usual_fields = 0;         // In the header, or else in most of the first lines.

  bool operator==(const TextShape&) const = default;
};

struct LineFault {
  enum class Kind {
    kValue,  // Not every engine is sure to read it as it is spelled.
    kOtherNesting,

    kBlankLine,

    // Of fields between separators.
    kOnlySeparators,  // An empty row of a spreadsheet, or a row of empty values.
    kExtraFields,     // More than there are columns.
    kLongLine,        // More than in the file's other lines.
    kShortLine,
    kQuotes,       // Which the SerDe does not know.
    kSplitQuotes,  // The same, around a separator.
    kStrayQuote,
    kUnclosedQuote,
    kLoneEscape,
    kLineBreak,
    // Of JSON.
    kExtraKey,
    kSeveralLines,
    kInArray,
    kRunTogether,
  };

  Kind kind = Kind::kValue;
  int64_t line = 0;
  int64_t offset = 0;     // Of the record, in the decompressed file.
  std::string_view text;  // The value, or else the record.
  FieldPath path;         // Empty if it is the whole line's.
  const Type* declared = nullptr;
  bool is_bare = false;  // A JSON value that is no string.

  std::string ColumnText() const { return path.empty() ? "the line" : PathText(path); }
};

/// A column of guessed text that would have a type, but for some of its values.
struct TextRemark {
  FieldPath column;
  Type meant;
  bool is_certain = false;  // The spelling has one meaning, which engines do not know.
  std::string advice;
  std::string file;
  int64_t line = 0;
  std::string value;
};

/// What text files with no definition are taken to be.
struct TextGuess {
  TextDialect dialect;
  Type columns;
  std::vector<TextRemark> remarks;
  bool doubts_header = false;  // All fields are words, so nothing tells a header from a row.
  bool is_padded = false;      // A space follows each separator.
};

inline constexpr std::string_view kPaddedFields =
    "a space follows each separator, and stays part of a value of text";

/// What the user says of such files, which is then not guessed.
struct TextHints {
  std::optional<char> separator;
  std::optional<int> header_lines;
};

}  // namespace recolumn
