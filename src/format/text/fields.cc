#include "format/text/fields.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace recolumn::text_format {
namespace {

std::string_view Unquoted(std::string_view raw, const TextDialect& dialect, std::string& scratch) {
  const size_t first = raw.find_first_not_of(' ');
  const size_t last = raw.find_last_not_of(' ');
  if (first == last || raw[first] != dialect.quote || raw[last] != dialect.quote) return raw;
  const std::string_view inner = raw.substr(first + 1, last - first - 1);
  if (!inner.contains(dialect.quote) && !inner.contains(dialect.escape)) return inner;
  scratch.clear();
  for (size_t i = 0; i < inner.size(); ++i) {
    const char next = i + 1 < inner.size() ? inner[i + 1] : '\n';
    if (inner[i] == dialect.quote && next != dialect.quote) return raw;  // As in "a" or "b".
    if (inner[i] == dialect.quote ||
        (inner[i] == dialect.escape && (next == dialect.quote || next == dialect.escape)))
      ++i;
    scratch += inner[i];
  }
  return scratch;
}

std::string_view Unescaped(std::string_view raw, char escape, std::string& scratch) {
  if (!raw.contains(escape)) return raw;
  scratch.clear();
  for (size_t i = 0; i < raw.size(); ++i) {
    const bool is_escaped = raw[i] == escape && i + 1 < raw.size();
    const char c = raw[is_escaped ? ++i : i];
    scratch += is_escaped && c == 'n' ? '\n' : is_escaped && c == 'r' ? '\r' : c;
  }
  return scratch;
}

}  // namespace

std::string_view TextOf(std::string_view raw, const TextDialect& dialect, std::string& scratch) {
  if (dialect.quote != 0) return Unquoted(raw, dialect, scratch);
  return dialect.escape != 0 ? Unescaped(raw, dialect.escape, scratch) : raw;
}

std::optional<std::string> FieldOf(std::string_view text, const TextDialect& dialect, size_t depth,
                                   bool quoted) {
  std::string special = dialect.separators.substr(0, std::max<size_t>(depth, 1));
  for (const char c : {dialect.quote, dialect.escape}) special.append(c != 0 ? 1 : 0, c);
  if (text.find_first_of("\r\n") != std::string_view::npos) return std::nullopt;
  const bool is_plain =
      text.find_first_of(special) == std::string_view::npos && text != dialect.null_text;
  if (is_plain && !quoted) return std::string(text);
  if (dialect.quote == 0 && (dialect.escape == 0 || text == dialect.null_text)) return std::nullopt;
  std::string field;
  for (const char c : text) {
    if (dialect.quote == 0 ? special.contains(c) : c == dialect.escape) field += dialect.escape;
    field.append(c == dialect.quote ? 2 : 1, c);
  }
  return dialect.quote == 0 ? field : dialect.quote + field + dialect.quote;
}

Result<std::vector<std::string_view>> PartsOf(std::string_view raw, const TextDialect& dialect,
                                              size_t depth) {
  if (depth >= dialect.separators.size())
    return Fail(ErrorKind::kRefused,
                "the table nests its columns deeper than its SerDe has separators for");
  std::vector<std::string_view> parts;
  size_t start = 0;
  for (size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] == dialect.separators[depth]) {
      parts.push_back(raw.substr(start, i - start));
      start = i + 1;
    } else if (dialect.escape != 0 && raw[i] == dialect.escape) {
      ++i;
    }
  }
  parts.push_back(raw.substr(start));
  return parts;
}

std::optional<size_t> UnionTag(std::span<const std::string_view> parts, size_t members) {
  if (parts.size() != 2) return std::nullopt;
  size_t tag = members;
  std::from_chars(parts[0].data(), parts[0].data() + parts[0].size(), tag);
  return tag < members ? std::optional(tag) : std::nullopt;
}

std::string_view BinaryOf(std::string_view text, std::string& scratch) {
  return absl::Base64Unescape(text, &scratch) ? scratch : text;
}

bool SplitsQuotes(std::span<const std::string_view> fields, size_t expected) {
  const auto only_opens = [](std::string_view field) {
    return field.starts_with('"') && std::ranges::count(field, '"') % 2 == 1;
  };
  if (fields.size() <= expected) return false;
  const auto opening = std::ranges::find_if(fields, only_opens);
  return opening != fields.end() &&
         std::any_of(opening + 1, fields.end(),
                     [](std::string_view field) { return field.ends_with('"'); });
}

std::string NameKey(std::string_view name) {
  std::string key = LowerCase(name);
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return key.empty() ? std::string(Trim(name)) : key;
}

bool Names(std::string_view cell, std::string_view column) {
  return NameKey(cell) == NameKey(column);
}

}  // namespace recolumn::text_format
