// The first lines of a text file, which tell its dialect and its header.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/text/records.h"
#include "storage/storage.h"

namespace recolumn::text_format {

class Head {
 public:
  /// Fails for bytes that are no text. It holds at least `lines` lines, if the file does.
  static Result<Head> Read(FileReader& file, int lines, bool allows_zeros = false);

  std::string_view text() const {
    return std::string_view(padded_).substr(0, padded_.size() - kPadding);
  }

  /// The first records, as far as they can be told apart in this dialect.
  Records Split(const TextDialect& dialect) const;

 private:
  std::string padded_;
  bool is_whole_ = false;
};

/// How many lines may stand above a header.
inline constexpr int kMostTitleLines = 20;

/// The separators that people and Hive use.
inline constexpr std::string_view kUsualSeparators = "\1\t,;|";

/// What the fields hold, without the blanks around it.
std::vector<std::string> CellsOf(const Records& records, const Record& record,
                                 const TextDialect& dialect);

size_t CountFilled(const std::vector<std::string>& cells);

/// The commonest number of fields in the lines after the first `skipped`. Of equals, `preferred`
/// and then the higher.
size_t UsualFields(const Records& records, int skipped, size_t preferred = 0);

/// For messages: 'x', a tab, or \001.
std::string SeparatorText(char separator);

}  // namespace recolumn::text_format
