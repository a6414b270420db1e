#include "format/text/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "format/text/fields.h"
#include "format/text/record_reader.h"

namespace recolumn::text_format {
namespace {

class Profiler {
 public:
  Profiler(const FileShape& shape, size_t number)
      : shape_(shape),
        dialect_(shape.text->dialect),
        number_(number),
        fields_(shape.schema.children.size()) {}

  Status Add(const Records& records, const Record& record) {
    if (record.bytes.empty() || record.IsBlank()) return {};
    ++profile_.rows;
    if (dialect_.IsJson()) {
      RC_ASSIGN(const JsonNode* object, parser_.Parse(record.bytes, record.line));
      profile_.columns.AddNode(*object, number_, record.line);
      return {};
    }
    profile_.has_quotes |= record.Has(Record::kQuoted);
    // One long line is a fault, and no reason for a column.
    for (size_t i = 0; const std::string_view raw :
                       records.FieldsOf(record) |
                           std::views::take(std::max(fields_.size(), shape_.text->usual_fields))) {
      const bool is_null = raw == "\\N";
      profile_.has_hive_nulls |= is_null;
      if (i >= fields_.size() && !raw.empty()) fields_.resize(i + 1);
      if (!is_null && !raw.empty())
        fields_[i].AddText(TextOf(raw, dialect_, scratch_), number_, record.line);
      ++i;
    }
    return {};
  }

  TextProfile Take() {
    const std::vector<Field>& named = shape_.schema.children;
    for (size_t i = 0; !dialect_.IsJson() && i < fields_.size(); ++i) {
      profile_.columns.Member(i < named.size() ? named[i].name : fmt::format("col{}", i))
          .Merge(fields_[i]);
    }
    return std::move(profile_);
  }

 private:
  const FileShape& shape_;
  const TextDialect& dialect_;
  size_t number_;
  std::vector<TypeGuess> fields_;
  JsonParser parser_;
  std::string scratch_;
  TextProfile profile_;
};

}  // namespace

void TextProfile::Merge(const TextProfile& other) {
  columns.Merge(other.columns);
  rows += other.rows;
  has_quotes |= other.has_quotes;
  has_hive_nulls |= other.has_hive_nulls;
}

Result<TextProfile> Profile(FileReader& file, const FileShape& shape, size_t number,
                            Progress& progress) {
  const std::string& path = file.entry().path;
  RC_ASSIGN(RecordReader reader,
            RecordReader::Open(file, path, shape.text->dialect, shape.text->skipped_lines));
  Profiler profiler(shape, number);
  std::string text;
  Records records;
  for (int64_t position = 0;;) {
    RC_TRY(progress.CheckCancelled());
    progress.Advance(reader.position() - std::exchange(position, reader.position()));
    RC_ASSIGN(const bool has_more, reader.Next(text, records));
    if (!has_more) return profiler.Take();
    for (const Record& record : records.all) {
      if (Status added = profiler.Add(records, record); !added)
        return std::unexpected(InFile(path, std::move(added).error()));
    }
  }
}

}  // namespace recolumn::text_format
