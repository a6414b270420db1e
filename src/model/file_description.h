// What listings and footers say about files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/text_shape.h"
#include "model/value_batch.h"
#include "schema/table_definition.h"
#include "schema/type.h"

namespace recolumn {

/// Tells one content of a path from another.
struct FileVersion {
  int64_t size = 0;
  int64_t modified_ns = 0;
  std::string tag;  // An object's ETag. Its time then does not count: calls disagree on it.

  bool operator==(const FileVersion& other) const {
    return size == other.size && tag == other.tag &&
           (!tag.empty() || modified_ns == other.modified_ns);
  }
};

struct FileEntry {
  std::string path;  // Absolute.
  FileVersion version;
};

/// What many files of a table have in common. A survey holds each shape once.
struct FileShape {
  FileFormat format = FileFormat::kParquet;
  Type schema;
  std::vector<int> null_leaves;  // Leaves that are known to hold no value, in ascending order.
  /// Dates and timestamps that statistics show to be from 1900 on, where calendars agree.
  std::vector<int> modern_leaves;
  std::string writer;
  std::string writer_zone;   // The time zone that the writer recorded, if any.
  std::string spark_schema;  // Spark's JSON copy in the footer, if any.
  // What a date or a timestamp that is new to the file would have to count in.
  Calendar calendar = Calendar::kProleptic;
  Calendar int96_calendar = Calendar::kProleptic;
  bool names_calendar = false;  // The footer says which it is, in the way that Hive looks for.
  bool transactional = false;   // Rows are wrapped in Hive's ACID struct.

  std::optional<TextShape> text;

  bool operator==(const FileShape&) const = default;
};

/// The calendar of a date or a timestamp in a file that has these two.
inline Calendar CalendarFor(const Type& type, Calendar usual, Calendar int96) {
  if (type.physical == Physical::kInt96) return int96;
  return type.kind == TypeKind::kDate && usual != Calendar::kProleptic ? Calendar::kHybrid : usual;
}

struct FileDescription {
  std::shared_ptr<const FileShape> shape;
  int64_t rows = 0;
};

/// One value, in the lane of its type.
using Scalar = std::variant<int64_t, Int128, double, std::string>;

/// A batch of that one value, which it may view.
inline ValueBatch BatchOf(const Scalar& value) {
  ValueBatch batch{.lane = static_cast<Lane>(value.index())};
  if (const auto* number = std::get_if<int64_t>(&value)) batch.ints = {*number};
  if (const auto* number = std::get_if<Int128>(&value)) batch.wide_ints = {*number};
  if (const auto* number = std::get_if<double>(&value)) batch.doubles = {*number};
  if (const auto* text = std::get_if<std::string>(&value)) batch.bytes = {*text};
  return batch;
}

/// A leaf over all the row groups or stripes of one file.
struct LeafSummary {
  std::optional<int64_t> values;  // Those that are not NULL.
  /// Set only if every part has bounds that can be trusted. They leave out NaN, and those of text
  /// may be cut.
  std::optional<Scalar> min;
  std::optional<Scalar> max;
  bool has_dictionary_pages = false;
  bool has_plain_pages = false;  // In any encoding other than a dictionary's.
};

}  // namespace recolumn
