#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>
#include <numeric>
#include <vector>

namespace recolumn {
namespace {

constexpr int32_t kStrayByte = -1;

// Calls `visit` with each code point, or kStrayByte, and its bytes.
template <typename Visit>
void ForEachCodePoint(std::string_view text, Visit visit) {
  while (!text.empty()) {
    int32_t code = kStrayByte;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &code);
    const size_t taken = length > 0 ? length : 1;
    visit(length > 0 ? code : kStrayByte, text.substr(0, taken));
    text.remove_prefix(taken);
  }
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

char LowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

bool ReordersText(int32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string LowerCase(std::string_view text) {
  std::string lower;
  lower.reserve(text.size());
  ForEachCodePoint(text, [&](int32_t code, std::string_view bytes) {
    if (code < 0x80) {
      lower += LowerAscii(bytes[0]);
      return;
    }
    std::array<uint8_t, 4> encoded{};
    const auto length = utf8proc_encode_char(utf8proc_tolower(code), encoded.data());
    lower.append(encoded.begin(), encoded.begin() + length);
  });
  return lower;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  if (IsAscii(a) && IsAscii(b)) return std::ranges::equal(a, b, {}, LowerAscii, LowerAscii);
  return LowerCase(a) == LowerCase(b);
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\v\f\r";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string Join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string Nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string lower = LowerCase(word);
  std::string nearest;
  size_t fewest = std::numeric_limits<size_t>::max();
  for (const std::string& candidate : candidates) {
    const size_t edits = EditDistance(lower, LowerCase(candidate));
    if (edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string Printable(std::string_view text) {
  std::string shown;
  ForEachCodePoint(text, [&](int32_t code, std::string_view bytes) {
    if (code < 0x20 || code == 0x7F) {
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(bytes[0]));
    } else if ((code >= 0x80 && code < 0xA0) || ReordersText(code)) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += bytes;
    }
  });
  return shown;
}

std::string ShellWord(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:@%,";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'') quoted += "'\\'";
    quoted += c;
  }
  return quoted + "'";
}

std::string WithCommas(int64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(count), noun, count == 1 ? "" : "s");
}

std::string ByteSize(int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB", "PiB"};
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, kUnits[unit]);
}

std::string UtcTime(int64_t nanoseconds) {
  const std::time_t seconds = nanoseconds / 1'000'000'000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

bool IsUtc(std::string_view zone) {
  if (zone.starts_with("Etc/")) zone.remove_prefix(4);
  return zone.empty() || zone == "UTC" || zone == "GMT" || zone == "Z" || zone == "+00:00";
}

}  // namespace recolumn
