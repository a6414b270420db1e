// Guessing a text file's dialect and header from its first lines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "format/text/head.h"
#include "model/text_shape.h"

namespace recolumn::text_format {

struct Sniffed {
  TextDialect dialect;
  std::vector<std::string> header;  // Of the line that is likely to be one.
  size_t fields = 0;
  bool is_header_evident = false;  // Numbers or dates stand below its words.
};

Sniffed Sniff(const Head& head, const TextHints& hints);

/// A dialect that knows quotes. With no `backslash`, they are escaped only by doubling.
TextDialect QuotingDialect(char separator, bool backslash);

inline TextDialect JsonDialect() {
  return {.kind = TextDialect::Kind::kJson, .null_text = std::nullopt};
}

}  // namespace recolumn::text_format
