#include "format/text/head.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text.h"
#include "format/text/fields.h"
#include "format/text/record_reader.h"

namespace recolumn::text_format {
namespace {

constexpr size_t kFirstBytes = size_t{32} << 10;
constexpr size_t kMostBytes = size_t{16} << 20;
constexpr size_t kMostRecords = 200;

}  // namespace

Result<Head> Head::Read(FileReader& file, int lines, bool allows_zeros) {
  RC_ASSIGN(const auto input, TextInput::Open(file, file.entry().path));
  Head head;
  std::string& text = head.padded_;
  while (!head.is_whole_ && AfterLines(text, lines) == text.size() && text.size() < kMostBytes) {
    const size_t old_size = text.size();
    text.resize(std::max(kFirstBytes, 2 * old_size));
    RC_ASSIGN(const size_t count, input->Read(std::span(text).subspan(old_size)));
    head.is_whole_ = old_size + count < text.size();
    text.resize(old_size + count);
    if (!allows_zeros && old_size == 0 && text.contains('\0')) {
      return Fail(ErrorKind::kBadInput, "the file is not UTF-8 text: it holds zero bytes",
                  "if it is UTF-16, save it as UTF-8; if it is compressed, end its name in .gz, "
                  ".bz2 or .zst");
    }
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  text.append(kPadding, '\0');
  return head;
}

Records Head::Split(const TextDialect& dialect) const {
  Records records;
  TextPosition at;
  // A fault further on is for whoever reads that far.
  std::ignore = SplitRecords(text(), is_whole_, dialect, at, records);
  if (records.all.size() > kMostRecords) records.all.resize(kMostRecords);
  return records;
}

std::vector<std::string> CellsOf(const Records& records, const Record& record,
                                 const TextDialect& dialect) {
  std::vector<std::string> cells;
  std::string scratch;
  for (const std::string_view raw : records.FieldsOf(record))
    cells.emplace_back(Trim(TextOf(raw, dialect, scratch)));
  return cells;
}

size_t CountFilled(const std::vector<std::string>& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

size_t UsualFields(const Records& records, int skipped, size_t preferred) {
  std::map<size_t, int> counts = {{preferred, 0}};
  for (const Record& record : records.all) {
    if (record.line > skipped && !record.IsBlank()) ++counts[record.fields];
  }
  const auto rank = [&](const auto& entry) {
    return std::tuple(entry.second, entry.first == preferred, entry.first);
  };
  return std::ranges::max_element(counts, {}, rank)->first;
}

std::string SeparatorText(char separator) {
  if (separator == '\t') return "tabs";
  return separator < ' ' ? fmt::format("\\{:03o}", static_cast<uint8_t>(separator))
                         : fmt::format("'{}'", separator);
}

}  // namespace recolumn::text_format
