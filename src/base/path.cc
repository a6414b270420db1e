#include "base/path.h"

#include <ranges>

namespace recolumn {

std::string JoinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.empty() && !name.empty() && path.back() != '/') path += '/';
  return path.append(name);
}

std::string_view SchemeOf(std::string_view path) {
  const size_t slash = path.find('/');
  if (slash == std::string_view::npos || slash < 2 || path.substr(slash - 1, 3) != "://") return {};
  return path.substr(0, slash - 1);
}

bool IsTop(std::string_view path) {
  const std::string_view scheme = SchemeOf(path);
  return scheme.empty() ? path == "/" : !path.substr(scheme.size() + 3).contains('/');
}

std::string_view ParentOf(std::string_view path) {
  if (IsTop(path)) return path;
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsWithin(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder.empty() || folder.ends_with('/') ||
         path[folder.size()] == '/';
}

std::string_view RelativeTo(std::string_view path, std::string_view folder) {
  if (!IsWithin(path, folder)) return path;
  path.remove_prefix(folder.size());
  if (path.starts_with('/')) path.remove_prefix(1);
  return path;
}

bool StaysBelow(std::string_view path) {
  for (const auto part : std::views::split(path, '/')) {
    const std::string_view name(part);
    if (name.empty() || name == "." || name == ".." || name.contains('\0')) return false;
  }
  return !path.empty();
}

}  // namespace recolumn
