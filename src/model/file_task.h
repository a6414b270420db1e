// The work on one file, as plain data. A task can run twice without harm.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/cast_options.h"
#include "model/file_description.h"
#include "model/rejections.h"
#include "schema/mapping.h"

namespace recolumn {

/// What becomes of every file of one shape.
struct Rewrite {
  Type stored;
  FieldMapping mapping;                   // Its casts and added types have their stored form.
  std::map<size_t, CastOptions> options;  // By stored leaf.
  /// Stored leaves that are replaced by NULLs because statistics say that they hold nothing else.
  std::vector<size_t> must_be_null;
  FileFormat from = FileFormat::kParquet;
  FileFormat to = FileFormat::kParquet;

  // Of text, whose leaves are read as strings. Their types in the mapping are those it had
  // declared.
  std::optional<TextShape> text;
  bool writes_added = false;  // Also at the end of a line, where a missing field is NULL anyway.
  bool tidies = false;  // The lines become what the dialect says: no blank ones, one object each.
  bool drops_undeclared = false;  // A conversion may leave behind what no column holds.

  CastOptions OptionsOf(size_t leaf) const {
    return options.contains(leaf) ? options.at(leaf) : CastOptions();
  }
};

struct FileTask {
  FileEntry source;
  std::shared_ptr<const Rewrite> rewrite;
  std::string output;         // Empty to try every value and write nothing.
  bool copy_if_same = false;  // Write the output even if it turns out no different.
  bool fast_paths = true;
};

/// The ways to make a column chunk, from the cheapest.
enum class Way { kCopy, kAnnotation, kDictionary, kPages, kGeneral };
inline constexpr std::array kWayNames = {"copied", "annotated", "dictionary", "pages", "general"};

struct Work {
  int64_t rows = 0;
  int64_t bytes_copied = 0;
  int64_t bytes_encoded = 0;
  std::array<int64_t, kWayNames.size()> chunks{};  // By Way.

  Work& operator+=(const Work& more) {
    rows += more.rows;
    bytes_copied += more.bytes_copied;
    bytes_encoded += more.bytes_encoded;
    for (size_t way = 0; way < chunks.size(); ++way) chunks[way] += more.chunks[way];
    return *this;
  }
};

/// What a conversion of text met.
struct EmptyLines {
  int64_t blank = 0;
  int64_t only_separators = 0;
};

struct TaskResult {
  enum class Kind {
    kChanged,     // If the task has an output, that is verified and durable.
    kSame,        // The values were checked, and the file is right as it is.
    kRefused,     // See `rejections`.
    kSuperseded,  // The source is gone, or is no longer the version that the task names.
  };

  Kind kind = Kind::kSame;
  FileVersion output;
  int64_t data_end = 0;  // Where the output's last row group ends.
  EmptyLines empty_lines;
  Work work;
  Rejections rejections;
};

/// A leaf's type as a file will show it. Parquet has no char or varchar.
inline Type AsStored(Type leaf) {
  if (leaf.IsText() && leaf.physical == Physical::kBytes) {
    leaf.kind = TypeKind::kString;
    leaf.length = 0;
  }
  return leaf;
}

/// Whether the mapping changes anything within a field of the type `stored`. Its own name aside.
inline bool Alters(const FieldMapping& mapping, const Type& stored) {
  if (!mapping.casts.empty() || mapping.children.size() != stored.children.size()) return true;
  for (size_t i = 0; i < stored.children.size(); ++i) {
    const FieldMapping& child = mapping.children[i];
    if (child.source != static_cast<int>(i) || child.name != stored.children[i].name ||
        Alters(child, stored.children[i].type)) {
      return true;
    }
  }
  return false;
}

}  // namespace recolumn
