// The entries of a nested column as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "format/column.h"

namespace recolumn::database {

/// Numbers keep all their digits. Binary values are Base64, and NaN and times are strings.
class JsonWriter {
 public:
  JsonWriter(const Column& column, const Type& type);

  /// Refuses text that is not UTF-8.
  Result<std::string> Next();

 private:
  void Append(std::string& out, bool is_key = false);
  void AppendLeaf(std::string& out, bool is_key);

  const Column& column_;
  const Type& type_;
  size_t entry_ = 0;
  size_t value_ = 0;
  std::vector<JsonWriter> children_;
};

}  // namespace recolumn::database
