#include "format/text/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "cast/plain_spelling.h"
#include "format/text/fields.h"
#include "format/text/head.h"
#include "format/text/json_tree.h"
#include "schema/type_text.h"

namespace recolumn::text_format {
namespace {

using Cells = std::vector<std::string>;

// Tells a file's header from its title and its data.
class HeaderFinder {
 public:
  HeaderFinder(Records records, const TextDialect& dialect, const Type& columns)
      : dialect_(dialect), columns_(columns.children), records_(std::move(records)) {
    for (const Field& column : columns_) keys_.insert(NameKey(column.name));
    size_t widest_title = 0;
    for (const Record& record : records_.all) {
      if (record.line > dialect.header_lines + kMostTitleLines) break;
      const Cells cells = CellsOf(records_, record, dialect);
      const size_t filled = CountFilled(cells);
      const size_t matches = std::ranges::count_if(
          cells, [&](const std::string& cell) { return keys_.contains(NameKey(cell)); });
      const bool is_skipped = record.line <= dialect.header_lines;
      if (matches > matches_ && (is_skipped || IsEvident(record, filled, matches, widest_title))) {
        matches_ = matches;
        header_ = &record;
      }
      if (!is_skipped) widest_title = std::max(widest_title, filled);
    }
  }

  size_t matches() const { return matches_; }

  // Whether every line of data has a field for each column, or none has.
  bool AllLinesFit(bool fit) const {
    const auto is_data = [&](const Record& record) {
      return record.line > dialect_.header_lines && !record.IsBlank();
    };
    return std::ranges::any_of(records_.all, is_data) &&
           std::ranges::all_of(records_.all, [&](const Record& record) {
             return !is_data(record) ||
                    (fit ? record.fields == columns_.size() : record.fields < columns_.size());
           });
  }

  void Describe(TextShape& shape) const {
    const Record* header = header_;
    shape.skipped_lines = 0;
    for (const Record& record : records_.all) {
      const bool is_above = header_ != nullptr && &record <= header_;
      // Below a header, only a line that cannot be data is taken for more of it.
      const bool is_data = header_ != nullptr ? LooksLikeData(record).value_or(!record.IsBlank())
                                              : LooksLikeData(record) == true;
      if (!is_above && (record.line > dialect_.header_lines || is_data)) break;
      if (header_ == nullptr) header = &record;
      shape.skipped_lines = record.line + std::ranges::count(record.bytes, '\n');
    }
    // A file may end before its header does.
    if (records_.all.empty() || shape.skipped_lines >= records_.all.back().line) {
      shape.skipped_lines = std::max(shape.skipped_lines, dialect_.header_lines);
    }
    if (header != nullptr && !header->IsBlank()) {
      shape.header_line = header->line;
      shape.names = CellsOf(records_, *header, dialect_);
    }
    shape.usual_fields = UsualFields(records_, shape.skipped_lines,
                                     shape.names.empty() ? columns_.size() : shape.names.size());
    while (!shape.names.empty() && shape.names.back().empty()) shape.names.pop_back();
  }

 private:
  // A line that the table does not skip is a header only beyond doubt, as it may be a row.
  bool IsEvident(const Record& record, size_t filled, size_t matches, size_t widest_title) const {
    const std::optional<bool> is_data = LooksLikeData(record);
    if (dialect_.separator() == '\1' || is_data == true || widest_title >= filled) return false;
    if (dialect_.header_lines > 0) return 2 * matches > filled && (matches > 1 || is_data == false);
    return matches == filled && (matches > 1 || is_data == false);
  }

  // Empty if no field that has another type than text holds anything.
  std::optional<bool> LooksLikeData(const Record& record) const {
    std::optional<bool> verdict;
    for (const auto& [cell, column] :
         std::views::zip(CellsOf(records_, record, dialect_), columns_)) {
      if (column.type.IsText() || column.type.IsNested() || column.type.kind == TypeKind::kBinary ||
          IsNull(cell, column.type, dialect_))
        continue;
      verdict = verdict.value_or(true) && casting::IsPlainSpelling(column.type, cell);
    }
    return verdict;
  }

  const TextDialect& dialect_;
  const std::vector<Field>& columns_;
  Records records_;
  std::set<std::string> keys_;
  const Record* header_ = nullptr;
  size_t matches_ = 0;
};

// Lines that are cut at the wrong places would be edited at the wrong places.
Status RequireSeparator(const Head& head, const TextDialect& dialect, const Type& columns,
                        const HeaderFinder& own) {
  if (own.matches() > 1 || columns.children.size() < 2 ||
      (own.AllLinesFit(true) && dialect.header_lines == 0))
    return {};
  for (const char separator : kUsualSeparators) {
    TextDialect other = dialect;
    other.separators[0] = separator;
    if (separator == dialect.separator() || !head.text().contains(separator)) continue;
    const HeaderFinder finder(head.Split(other), other, columns);
    if (finder.matches() < 2 && !(finder.AllLinesFit(true) && own.AllLinesFit(false))) continue;
    return Fail(ErrorKind::kBadInput,
                fmt::format("the file separates its fields with {}, and the table with {}",
                            SeparatorText(separator), SeparatorText(dialect.separator())),
                "declare that separator, or save the file with the table's");
  }
  return {};
}

// A cell that names no column stands for the one at its place, unless another cell names that.
Type SchemaByHeader(const Cells& cells, const std::vector<Field>& columns) {
  std::vector<std::optional<size_t>> paired(cells.size());
  std::vector<bool> is_taken(columns.size());
  const auto pair = [&](size_t cell, size_t column) {
    if (paired[cell] || column >= columns.size() || is_taken[column]) return;
    paired[cell] = column;
    is_taken[column] = true;
  };
  for (size_t i = 0; i < std::min(cells.size(), columns.size()); ++i) {
    if (EqualsIgnoringCase(cells[i], columns[i].name)) pair(i, i);
  }
  for (std::string (*const key_of)(std::string_view) : {LowerCase, NameKey}) {
    std::map<std::string, size_t> by_key;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!is_taken[i]) by_key.emplace(key_of(columns[i].name), i);
    }
    for (size_t i = 0; i < cells.size(); ++i) {
      if (const auto found = by_key.find(key_of(cells[i])); found != by_key.end())
        pair(i, found->second);
    }
  }
  std::set<std::string> names;
  for (const Field& column : columns) names.insert(LowerCase(column.name));
  Type schema = Type::Struct({});
  bool is_in_order = true;
  for (size_t i = 0; i < cells.size(); ++i) {
    pair(i, i);
    is_in_order &= paired[i] == i;
    const std::string name = LowerCase(cells[i]);
    const bool is_usable = paired[i] || (!name.empty() && names.insert(name).second);
    schema.children.push_back(
        paired[i] ? Field{columns[*paired[i]].name, columns[*paired[i]].type}
                  : Field{is_usable ? name : fmt::format("_c{}", i), Type::Of(TypeKind::kString)});
  }
  // Lines may go on where the header ends.
  for (size_t i = cells.size(); is_in_order && i < columns.size(); ++i)
    schema.children.push_back({columns[i].name, columns[i].type});
  return schema;
}

// Any later line may hold any key, so all the columns count, and the first lines' other keys too.
Status DescribeObjects(const Head& head, FileShape& shape) {
  TextShape& text = *shape.text;
  JsonParser parser;
  std::set<std::string> keys;
  for (const Record& record : head.Split(text.dialect).all) {
    const auto object = record.bytes.empty() ? Fail(ErrorKind::kBadInput, "")
                                             : parser.Parse(record.bytes, record.line);
    for (size_t i = 0; object && i < (*object)->children.size(); ++i)
      keys.insert(LowerCase((*object)->children[i].key));
  }
  if (std::ssize(keys) > kMostColumns) return TooManyColumns();
  text.names.assign_range(keys);
  for (const Field& column : shape.schema.children) keys.erase(LowerCase(column.name));
  for (const std::string& key : keys)
    shape.schema.children.push_back({key, Type::Of(TypeKind::kString)});
  return {};
}

}  // namespace

Result<FileDescription> Describe(FileReader& file, const TextDialect& dialect, const Type& columns,
                                 ShapeCache& shapes) {
  const std::string& path = file.entry().path;
  RC_ASSIGN(const Head head, At(path, Head::Read(file, dialect.header_lines + 2,
                                                 dialect.separators.contains('\0'))));
  FileShape shape{.format = FileFormat::kText,
                  .schema = SchemaByHeader({}, columns.children),
                  .text = TextShape{.dialect = dialect, .skipped_lines = dialect.header_lines}};
  TextShape& text = *shape.text;
  if (dialect.IsJson()) {
    RC_TRY(At(path, DescribeObjects(head, shape)));
  } else {
    const auto is_too_wide = [](const Record& record) {
      return std::cmp_greater(record.fields, kMostColumns);
    };
    Records records = head.Split(dialect);
    if (std::ranges::any_of(records.all, is_too_wide))
      return At(path, Result<FileDescription>(TooManyColumns()));
    const HeaderFinder finder(std::move(records), dialect, columns);
    RC_TRY(At(path, RequireSeparator(head, dialect, columns, finder)));
    finder.Describe(text);
    shape.schema = SchemaByHeader(text.names, columns.children);
  }
  const SerdeEntry entry = EntryOf({FileFormat::kText, dialect});
  const std::string key =
      fmt::format("text {} {} {} {} {} {} {} {} {}", entry.serde, entry.serde_parameters,
                  entry.table_parameters, TypeText(columns), text.names, text.skipped_lines,
                  text.header_line, text.usual_fields, dialect.null_text.value_or("none"));
  RC_ASSIGN(auto shared, shapes.Get(key, [&] { return FileShape(shape); }));
  return FileDescription{std::move(shared)};
}

}  // namespace recolumn::text_format
