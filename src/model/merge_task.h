// The making of one file from the row groups or stripes of others, as plain data.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/file_description.h"

namespace recolumn {

/// What decides whether a file's groups can stand beside another's.
struct MergeForm {
  std::string family;                // A digest of its writer, calendars and the like.
  std::vector<std::string> columns;  // A digest of each top-level one, with its stored form.
  std::vector<bool> may_be_null;

  auto operator<=>(const MergeForm&) const = default;
};

struct MergeTraits {
  struct Group {
    int64_t rows = 0;
    int64_t bytes = 0;
  };

  std::shared_ptr<const MergeForm> form;  // Many files share one.
  bool can_copy = true;
  bool can_encode = true;
  std::vector<Group> groups;
};

/// Rows of one group of one of a task's sources.
struct MergePiece {
  size_t source = 0;
  size_t group = 0;
  int64_t first_row = 0;  // Within the group.
  int64_t rows = 0;
  int64_t bytes = 0;
};

/// A group that is copied whole, or pieces that are encoded as one.
struct MergeSegment {
  bool is_copy = false;
  std::vector<MergePiece> pieces;

  [[nodiscard]] int64_t CountRows() const {
    int64_t rows = 0;
    for (const MergePiece& piece : pieces) rows += piece.rows;
    return rows;
  }
  [[nodiscard]] int64_t CountBytes() const {
    int64_t bytes = 0;
    for (const MergePiece& piece : pieces) bytes += piece.bytes;
    return bytes;
  }
};

struct MergeTask {
  FileFormat format = FileFormat::kParquet;
  std::vector<FileEntry> sources;
  size_t model = 0;  // The source that has every column. The new file gets its footer.
  std::vector<MergeSegment> segments;
  std::string output;
};

}  // namespace recolumn
