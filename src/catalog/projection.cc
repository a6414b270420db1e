#include "catalog/projection.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/path.h"
#include "base/text.h"
#include "base/worker_pool.h"
#include "catalog/catalog.h"
#include "schema/partition_path.h"
#include "storage/folders.h"

namespace recolumn {
namespace {

constexpr int kListingThreads = 16;

// Fixed text, or what a key's value gives to one folder's name.
struct Piece {
  enum class Kind { kText, kAny, kInteger, kChoice, kDate };

  Kind kind = Kind::kText;
  std::string text;  // kChoice: the values, with commas. kDate: this folder's part of the format.
  size_t key = 0;
};
using Level = std::vector<Piece>;
using Matcher = std::function<bool(size_t level, std::string_view name, Partition& partition)>;

std::string Setting(const TableDefinition& table, const std::string& key) {
  for (const auto& [name, value] : table.parameters) {
    if (EqualsIgnoringCase(name, key)) return std::string(Trim(value));
  }
  return {};
}

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Only formats such as "yyyy-MM-dd" have a fixed shape.
bool FitsDateFormat(std::string_view text, std::string_view format) {
  constexpr std::string_view kFields = "yuMdHms";
  const bool is_fixed = format.find_first_not_of("yuMdHms-_.: ") == std::string_view::npos &&
                        !format.contains("MMM") && std::ranges::all_of(kFields, [&](char field) {
                          return std::ranges::count(format, field) != 1;
                        });
  return !is_fixed || std::ranges::equal(text, format, [&](char c, char field) {
    return kFields.contains(field) ? IsDigit(c) : c == field;
  });
}

bool Fits(const Piece& piece, std::string_view text) {
  switch (piece.kind) {
    case Piece::Kind::kText:
      return text == piece.text;
    case Piece::Kind::kInteger:
      return text != "-" && std::ranges::all_of(text.substr(text.starts_with('-')), IsDigit);
    case Piece::Kind::kChoice:
      return std::ranges::any_of(std::views::split(piece.text, ','), [&](const auto& choice) {
        return Trim(std::string_view(choice)) == text;
      });
    case Piece::Kind::kDate:
      return FitsDateFormat(text, piece.text);
    default:
      return true;
  }
}

bool Match(std::span<const Piece> pieces, std::string_view name, Partition& partition) {
  if (pieces.empty()) return name.empty();
  const Piece& piece = pieces.front();
  for (size_t length = 1; length <= name.size(); ++length) {
    const std::string_view text = name.substr(0, length);
    if (!Fits(piece, text) || !Match(pieces.subspan(1), name.substr(length), partition)) continue;
    if (piece.kind == Piece::Kind::kText) return true;
    auto& value = partition.values[piece.key];
    value = value && piece.kind == Piece::Kind::kDate ? JoinPath(*value, text) : std::string(text);
    return true;
  }
  return false;
}

// A date such as "yyyy/MM/dd" spans several folders.
void AddKey(const TableDefinition& table, size_t key, std::vector<Level>& levels) {
  const std::string prefix = fmt::format("projection.{}.", table.partition_keys[key].name);
  const std::string type = LowerCase(Setting(table, prefix + "type"));
  const std::string format = Setting(table, prefix + "format");
  const std::string choices = Setting(table, prefix + "values");
  if (type == "date" && !format.empty()) {
    for (bool is_first = true; const auto part : std::views::split(format, '/')) {
      if (!std::exchange(is_first, false)) levels.emplace_back();
      levels.back().push_back({Piece::Kind::kDate, std::string(std::string_view(part)), key});
    }
  } else if (type == "enum" && !choices.contains('/')) {
    levels.back().push_back({Piece::Kind::kChoice, choices, key});
  } else {
    levels.back().push_back(
        {type == "integer" ? Piece::Kind::kInteger : Piece::Kind::kAny, "", key});
  }
}

Result<std::vector<Level>> ParseTemplate(const TableDefinition& table, std::string_view pattern) {
  std::vector<Level> levels(1);
  const Type keys = Type::Struct(table.partition_keys);
  while (!pattern.empty()) {
    size_t length = std::min(pattern.find('/'), pattern.find("${"));
    if (pattern.starts_with('/')) {
      levels.emplace_back();
      length = 1;
    } else if (pattern.starts_with("${")) {
      length = pattern.find('}');
      const auto key = FindChild(keys, pattern.substr(2, length - 2));
      if (length == std::string_view::npos || !key) {
        return Fail(ErrorKind::kBadInput,
                    fmt::format("{} names no partition key at \"{}\"", kLocationTemplate, pattern));
      }
      AddKey(table, *key, levels);
      ++length;
    } else {
      levels.back().push_back({.text = std::string(pattern.substr(0, length))});
    }
    pattern.remove_prefix(std::min(length, pattern.size()));
  }
  std::erase_if(levels, [](const Level& level) { return level.empty(); });
  return levels;
}

Result<std::vector<Partition>> Descend(Storage& storage, Partition root, size_t depth,
                                       const Matcher& matches) {
  WorkerPool pool(kListingThreads);
  std::vector<Partition> found = {std::move(root)};
  for (size_t level = 0; level < depth; ++level) {
    std::vector<std::vector<Partition>> below(found.size());
    const auto list = [&](size_t i) -> Status {
      RC_ASSIGN(const std::vector<PathInfo> listed, ListIfThere(storage, found[i].location));
      for (const PathInfo& entry : listed) {
        Partition child{found[i].values, entry.path};
        if (entry.kind == PathInfo::Kind::kFolder && matches(level, NameOf(entry.path), child)) {
          below[i].push_back(std::move(child));
        }
      }
      return {};
    };
    RC_TRY(pool.ForEach(found.size(), list));
    found.clear();
    for (const auto& children : below) found.append_range(children);
  }
  return found;
}

}  // namespace

bool IsProjected(const TableDefinition& table) {
  return EqualsIgnoringCase(Setting(table, "projection.enabled"), "true");
}

std::string LocationTemplateOf(const TableDefinition& table) {
  return Setting(table, kLocationTemplate);
}

std::string_view TemplateRoot(std::string_view location_template) {
  const std::string_view fixed = location_template.substr(0, location_template.find("${"));
  return fixed.substr(0, fixed.rfind('/'));
}

Result<std::vector<Partition>> ProjectedPartitions(Storage& storage, const TableDefinition& table) {
  const std::string pattern = LocationTemplateOf(table);
  if (!IsProjected(table) || pattern.empty() || table.partition_keys.empty()) return {};
  const std::string_view root = TemplateRoot(pattern);
  RC_ASSIGN(const auto levels, ParseTemplate(table, std::string_view(pattern).substr(root.size())));
  Partition start{.values = decltype(Partition::values)(table.partition_keys.size())};
  RC_ASSIGN(start.location, At(kLocationTemplate, ResolveLocation(storage, root, table.location)));
  return Descend(storage, std::move(start), levels.size(),
                 [&](size_t level, std::string_view name, Partition& partition) {
                   const bool is_hidden = name.starts_with('_') || name.starts_with('.');
                   return (!is_hidden || levels[level].front().kind == Piece::Kind::kText) &&
                          Match(levels[level], name, partition);
                 });
}

Result<std::vector<Partition>> KeyValueFolders(Storage& storage, const TableDefinition& table) {
  if (table.partition_keys.empty()) return {};
  return Descend(storage, {.location = table.location}, table.partition_keys.size(),
                 [&](size_t level, std::string_view name, Partition& partition) {
                   const auto part = ParsePartitionFolder(name);
                   if (part) partition.values.push_back(part->value);
                   return part && EqualsIgnoringCase(part->key, table.partition_keys[level].name);
                 });
}

}  // namespace recolumn
