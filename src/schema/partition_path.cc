#include "schema/partition_path.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <ranges>

#include "base/text.h"

namespace recolumn {
namespace {

// Unlike a URL decoder, this keeps "+" and a "%" that two hexadecimal digits do not follow.
std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(text.data() + i + 1, text.data() + i + 3, byte, 16).ptr ==
                            text.data() + i + 3;
    plain += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return plain;
}

std::string Escaped(std::string_view text) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\\x7F{[]^";
  std::string name;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    name += byte < ' ' || kEscaped.contains(c) ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return name;
}

}  // namespace

std::optional<std::string> PartitionValueOf(std::string_view spelling) {
  if (spelling == kDefaultPartition) return std::nullopt;
  return Unescaped(spelling);
}

std::optional<PartitionPart> ParsePartitionFolder(std::string_view name) {
  const size_t equals = name.find('=');
  if (equals == std::string_view::npos || equals == 0) return std::nullopt;
  return PartitionPart{Unescaped(name.substr(0, equals)),
                       PartitionValueOf(name.substr(equals + 1))};
}

std::vector<PartitionPart> ParsePartitionPath(std::string_view relative_folder) {
  std::vector<PartitionPart> parts;
  for (const auto name : std::views::split(relative_folder, '/')) {
    if (auto part = ParsePartitionFolder(std::string_view(name))) parts.push_back(*std::move(part));
  }
  return parts;
}

bool IsUsualPartitionPath(std::string_view relative_folder, std::span<const Field> keys,
                          std::span<const std::optional<std::string>> values) {
  size_t level = 0;
  for (const auto name : std::views::split(relative_folder, '/')) {
    const auto part = ParsePartitionFolder(std::string_view(name));
    if (!part || level == keys.size() || !EqualsIgnoringCase(part->key, keys[level].name) ||
        part->value != values[level]) {
      return false;
    }
    ++level;
  }
  return level == keys.size();
}

std::string PartitionFolderName(const PartitionPart& part) {
  return Escaped(part.key) + '=' + Escaped(part.value.value_or(std::string(kDefaultPartition)));
}

}  // namespace recolumn
