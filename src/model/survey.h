// Everything at a table's location.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "model/file_description.h"

namespace recolumn {

struct DataFile {
  FileEntry entry;
  std::shared_ptr<const FileShape> shape;  // Equal shapes are the same object.
  int64_t rows = 0;
};

/// A file that engines would try to read and recolumn cannot: empty, cut, foreign or encrypted.
struct UnreadableFile {
  FileEntry entry;
  Error error;  // kRefused for an encrypted file.
};

/// Lists are sorted by path. Paths are absolute.
struct Survey {
  std::string location;  // A folder, or the one file that was named.
  std::vector<DataFile> files;
  std::vector<UnreadableFile> unreadable;
  std::vector<FileEntry> hidden;      // Markers, checksums and summaries in visible folders.
  std::vector<std::string> folders;   // The visible ones below the location.
  std::vector<std::string> links;     // Visible symbolic links, which are not followed.
  std::vector<std::string> archived;  // Visible objects that have to be restored to be read.
  /// "Iceberg", "Delta Lake", "Hudi" or "a Spark streaming sink" if its own metadata lists the
  /// files, here or in a folder above.
  std::string managed_by;
  std::optional<TextGuess> text_guess;  // If all the rows of text files were read to type them.

  /// Text has no footer that counts them.
  [[nodiscard]] std::optional<int64_t> CountRows() const {
    int64_t rows = 0;
    for (const DataFile& file : files) {
      if (file.shape->text && !text_guess) return std::nullopt;
      rows += file.rows;
    }
    return rows;
  }
};

}  // namespace recolumn
