// Whole trees of folders.
#pragma once

#include <string>
#include <vector>

#include "storage/storage.h"

namespace recolumn {

/// Storage::List, to which a missing folder is an empty one.
Result<std::vector<PathInfo>> ListIfThere(Storage& storage, const std::string& folder);

/// Everything below `folder`, each folder before its content. Links are not followed.
Result<std::vector<PathInfo>> ListTree(Storage& storage, const std::string& folder);

/// Removes `folder` and all below it. A missing one is no failure.
Status RemoveTree(Storage& storage, const std::string& folder);

/// Removes `folder` if it exists and is empty.
Status RemoveIfEmpty(Storage& storage, const std::string& folder);

/// Makes `folder` and those above it that are missing, durably.
Status MakeFolders(Storage& storage, const std::string& folder);

/// `path`, or the closest folder above it that exists.
Result<PathInfo> NearestExisting(Storage& storage, std::string path);

/// Whether there is a file of this version at `path`.
Result<bool> HasVersion(Storage& storage, const std::string& path, const FileVersion& version);

}  // namespace recolumn
