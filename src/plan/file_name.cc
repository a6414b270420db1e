#include "plan/file_name.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/digest.h"
#include "base/text.h"

namespace recolumn {
namespace {

// In a pattern, '#' is a digit, '%' a hexadecimal one and '@' a letter or a digit.
struct WriteId {
  std::string_view pattern;
  size_t replaced;  // Characters at its end.
};

constexpr std::array<WriteId, 4> kWriteIds = {{
    {"%%%%%%%%-%%%%-%%%%-%%%%-%%%%%%%%%%%%", 12},
    {"%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%", 12},
    {"########_######_#####_@@@@@", 5},  // Trino and Athena.
    {"run-#############", 5},            // Glue.
}};

bool Fits(char pattern, unsigned char c) {
  if (pattern == '#') return std::isdigit(c) != 0;
  if (pattern == '%') return std::isxdigit(c) != 0;
  if (pattern == '@') return std::isalnum(c) != 0;
  return pattern == static_cast<char>(c);
}

bool MatchesAt(std::string_view name, size_t start, std::string_view pattern) {
  const size_t end = start + pattern.size();
  if ((start > 0 && Fits('@', name[start - 1])) || (end < name.size() && Fits('@', name[end]))) {
    return false;
  }
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (!Fits(pattern[i], name[start + i])) return false;
  }
  // A long row of digits is a counter.
  return pattern[0] != '%' || name.substr(start, pattern.size()).find_first_not_of("0123456789") !=
                                  std::string_view::npos;
}

}  // namespace

std::string FreshFileName(std::string_view name, std::string_view run_id) {
  for (const auto& [pattern, replaced] : kWriteIds) {
    for (size_t start = 0; start + pattern.size() <= name.size(); ++start) {
      if (!MatchesAt(name, start, pattern)) continue;
      std::string fresh(name);
      std::string noise = std::string(run_id).append(name.substr(start, pattern.size()));
      while (fresh == name) {
        noise = HexDigest(noise);
        for (size_t i = 0; i < replaced; ++i) {
          const bool digits_only = pattern.back() == '#';
          fresh[start + pattern.size() - replaced + i] =
              digits_only ? static_cast<char>('0' + noise[i] % 10) : noise[i];
        }
      }
      return fresh;
    }
  }
  return std::string(name);
}

std::string ConvertedFileName(std::string_view name, FileFormat format) {
  constexpr std::array<std::string_view, 21> kExtensions = {
      ".gz",   ".bz2",  ".zst",   ".deflate", ".csv",     ".tsv", ".psv",
      ".txt",  ".json", ".jsonl", ".ndjson",  ".parquet", ".orc", ".snappy",
      ".zlib", ".zstd", ".lz4",   ".lzo",     ".br",      ".tbl", ".dat"};
  for (size_t dot = name.rfind('.'); dot != std::string_view::npos && dot > 0;
       dot = name.rfind('.')) {
    if (!std::ranges::contains(kExtensions, LowerCase(name.substr(dot)))) break;
    name.remove_suffix(name.size() - dot);
  }
  return std::string(name) + '.' + FormatName(format);
}

}  // namespace recolumn
