// Paths and URIs as text, with '/' between the parts and none at the end. Nothing here touches
// storage.
#pragma once

#include <string>
#include <string_view>

namespace recolumn {

/// An empty `name` gives the folder itself.
std::string JoinPath(std::string_view folder, std::string_view name);

/// "s3" for "s3://bucket/key". Empty for a local path.
std::string_view SchemeOf(std::string_view path);

/// Whether nothing lies above: "/", "s3://bucket" and "hdfs://host:8020" are their own parents.
bool IsTop(std::string_view path);

/// The parent of "/a" is "/", and that of a bare name is empty.
std::string_view ParentOf(std::string_view path);
std::string_view NameOf(std::string_view path);

/// Whether `path` is `folder` or lies below it. "foo_raw" is not within "foo".
bool IsWithin(std::string_view path, std::string_view folder);

/// The folder itself gives an empty text. A path that is not within it stays as it is.
std::string_view RelativeTo(std::string_view path, std::string_view folder);

/// Whether joining `path` to a folder stays below that folder.
bool StaysBelow(std::string_view path);

}  // namespace recolumn
