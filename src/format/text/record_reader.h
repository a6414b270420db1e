// Reading a text file from start to end, a stretch of records at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "format/text/records.h"
#include "format/text/streams.h"

namespace recolumn::text_format {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class RecordReader {
 public:
  /// `name` tells the codec. The first `skipped_lines` are no records.
  static Result<RecordReader> Open(FileReader& file, std::string_view name,
                                   const TextDialect& dialect, int skipped_lines);

  /// Replaces `text`, which the records then view. False at the end.
  Result<bool> Next(std::string& text, Records& records);

  /// Any byte-order mark, and the skipped lines.
  const std::string& preamble() const { return preamble_; }
  /// The dialect's footer lines, once the end is reached.
  const std::string& trailer() const { return waiting_; }
  int64_t position() const { return input_->position(); }

 private:
  RecordReader(std::string path, std::unique_ptr<TextInput> input, TextDialect dialect)
      : path_(std::move(path)), input_(std::move(input)), dialect_(std::move(dialect)) {}

  Status ReadMore(std::string& text);
  size_t BeforeFooter(std::string_view text) const;

  std::string path_;
  std::unique_ptr<TextInput> input_;
  TextDialect dialect_;
  std::string preamble_;
  std::string waiting_;  // Read, and not yet part of a record.
  TextPosition at_;
  bool is_end_ = false;
};

/// Puts the file before a failure's line.
Error InFile(const std::string& path, Error error);

}  // namespace recolumn::text_format
