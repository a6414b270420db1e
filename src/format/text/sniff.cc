#include "format/text/sniff.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "base/text.h"
#include "format/text/type_guess.h"

namespace recolumn::text_format {
namespace {

using Cells = std::vector<std::string>;

// The higher, the better the first lines fall into fields.
auto FitnessOf(const Records& records) {
  const size_t usual = UsualFields(records, 0);
  int fitting = 0;
  int first = 0;
  for (const Record& record : std::views::reverse(records.all)) {
    if (record.fields != usual || record.Has(Record::kStrayQuote)) continue;
    ++fitting;
    first = record.line;
  }
  return std::tuple(usual > 1, fitting, -first, usual);
}

TextDialect BestDialect(const Head& head, std::string_view separators) {
  std::optional<decltype(FitnessOf({}))> best;
  TextDialect chosen;
  for (const char separator : separators) {
    if (!head.text().contains(separator) && separator != ',' && separators.size() > 1) continue;
    if (separator == '\1') return {};
    TextDialect unquoted{.null_text = ""};
    unquoted.separators[0] = separator;
    for (const TextDialect& dialect :
         {QuotingDialect(separator, false), QuotingDialect(separator, true), unquoted}) {
      const auto fitness = FitnessOf(head.Split(dialect));
      // Text in one column that holds a separator here and there is no reason to choose it.
      if (best && (fitness <= *best || !std::get<0>(fitness)) &&
          (std::get<0>(*best) || separator != ',' || chosen.separator() == ','))
        continue;
      best = fitness;
      chosen = dialect;
    }
  }
  return chosen;
}

bool CouldBeHeader(const Cells& cells) {
  const size_t values = std::ranges::count_if(
      cells, [](const std::string& cell) { return !cell.empty() && LooksLikeValue(cell); });
  return values == 0 && 2 * CountFilled(cells) > cells.size() - (cells.size() > 2 ? 0 : 1);
}

// Whether most of what some column holds is numbers or dates.
bool HasTypedColumn(std::span<const Cells> rows, size_t width) {
  for (size_t column = 0; column < width; ++column) {
    int balance = 0;
    for (const Cells& row : rows) {
      if (column < row.size() && !row[column].empty() && row[column] != "\\N")
        balance += LooksLikeValue(row[column]) ? 1 : -1;
    }
    if (balance > 0) return true;
  }
  return false;
}

// Names are distinct, and do not come again in their own column.
bool IsLikelyHeader(const Cells& cells, std::span<const Cells> rows) {
  const auto repeats = [&](const Cells& row) {
    return std::ranges::any_of(std::views::zip(cells, row), [](const auto& pair) {
      return std::get<0>(pair) == std::get<1>(pair);
    });
  };
  return std::set(std::from_range, cells).size() == cells.size() &&
         std::ranges::none_of(rows, repeats);
}

}  // namespace

TextDialect QuotingDialect(char separator, bool backslash) {
  // OpenCSVSerde needs some escape character, and no text holds this one.
  return {.kind = TextDialect::Kind::kCsv,
          .separators = {separator},
          .quote = '"',
          .escape = backslash ? '\\' : '\1',
          .null_text = ""};
}

Sniffed Sniff(const Head& head, const TextHints& hints) {
  const std::optional<char>& separator = hints.separator;
  const std::string_view start = Trim(head.text());
  const bool is_array = start.starts_with('[') &&
                        (Trim(start.substr(1)).starts_with('{') || Trim(start.substr(1)) == "]");
  if (!separator && (start.starts_with('{') || is_array)) return {JsonDialect()};

  Sniffed sniffed{
      BestDialect(head, separator ? std::string_view(&*separator, 1) : kUsualSeparators)};
  const Records records = head.Split(sniffed.dialect);
  sniffed.fields = UsualFields(records, 0);
  if (hints.header_lines) {
    const auto header = std::ranges::find(records.all, *hints.header_lines, &Record::line);
    if (header != records.all.end()) sniffed.header = CellsOf(records, *header, sniffed.dialect);
    sniffed.dialect.header_lines = *hints.header_lines;
    sniffed.is_header_evident = true;
  }
  if (hints.header_lines || sniffed.dialect.separator() == '\1') return sniffed;
  std::vector<Cells> rows;
  rows.reserve(records.all.size());
  for (const Record& record : records.all)
    rows.push_back(CellsOf(records, record, sniffed.dialect));
  // A title has fewer cells than the header below it.
  const size_t least = std::min(sniffed.fields, std::max<size_t>(2, (sniffed.fields + 1) / 2));
  const auto first = std::ranges::find_if(rows, [&](const Cells& cells) {
    return CountFilled(cells) >= least && cells.size() + 1 >= sniffed.fields;
  });
  const size_t index = first - rows.begin();
  if (first == rows.end() || index > kMostTitleLines || !CouldBeHeader(*first)) return sniffed;
  const std::span<const Cells> below(first + 1, rows.end());
  sniffed.is_header_evident = HasTypedColumn(below, first->size());
  // Among words alone, a line as wide as the others is a row, and no title.
  const bool follows_row =
      index > 0 && CountFilled(rows.front()) > 0 && rows.front().size() == first->size();
  if (!sniffed.is_header_evident && (follows_row || !IsLikelyHeader(*first, below))) return sniffed;
  sniffed.header = *first;
  sniffed.dialect.header_lines =
      records.all[index].line + std::ranges::count(records.all[index].bytes, '\n');
  return sniffed;
}

}  // namespace recolumn::text_format
