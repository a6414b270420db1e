// The new types of a file, and where each of its columns comes from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/orc/orc_file.h"
#include "model/file_task.h"

namespace recolumn::orc_format {

/// A field whose values have to be read or made.
struct Recoding {
  enum class Kind {
    kEncode,
    kAnnotate,   // Its streams mean the same under the new type, if every value fits that.
    kAdd,        // All NULL.
    kProveNull,  // It is dropped because statistics say that it is empty.
  };
  Kind kind = Kind::kEncode;
  uint64_t source = 0;  // The stored column, or for an added field its parent.
  uint64_t target = 0;  // The new column. Those of an added field's children follow it.
  std::string name;
  Type from;
  Type to;
  std::vector<Type> casts;
  CastOptions options;

  bool Encodes() const { return kind == Kind::kEncode || kind == Kind::kAdd; }
};

struct NewTypes {
  std::vector<Message> entries;  // The footer's types.
  std::vector<std::optional<uint64_t>>
      copied;  // For each new column, the stored one whose streams it keeps.
  std::vector<Recoding> recodings;
  size_t stored_columns = 0;
  bool keeps_stripes = false;     // Only the tail changes.
  bool is_same = false;           // Nothing changes, unless a value becomes NULL.
  bool keeps_timestamps = false;  // Some that depend on the stripes' time zones are copied.
};

Result<NewTypes> RewriteTypes(const OrcFile& file, const Rewrite& rewrite, bool fast_paths);

}  // namespace recolumn::orc_format
