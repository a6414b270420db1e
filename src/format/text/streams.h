// The bytes of text files. As in the engines, a file's name tells its codec.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "storage/storage.h"

namespace recolumn::text_format {

class TextInput {
 public:
  static Result<std::unique_ptr<TextInput>> Open(FileReader& file, std::string_view name);
  virtual ~TextInput() = default;

  /// Fills `out` unless the text ends, and gives the number of bytes.
  virtual Result<size_t> Read(std::span<char> out) = 0;
  /// How many of the stored bytes have been read.
  virtual int64_t position() const = 0;
};

class TextOutput {
 public:
  static Result<std::unique_ptr<TextOutput>> Open(FileWriter& file, std::string_view name);
  virtual ~TextOutput() = default;

  virtual Status Append(std::string_view text) = 0;
  /// Ends the compressed stream, and leaves the file open.
  virtual Status End() = 0;
};

/// The name without the extension of its codec, if it has one.
std::string_view WithoutCodec(std::string_view name);

}  // namespace recolumn::text_format
