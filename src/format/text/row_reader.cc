#include "format/text/row_reader.h"

#include <algorithm>
#include <span>

#include "format/text/column_filler.h"
#include "format/text/fields.h"
#include "format/text/record_reader.h"

namespace recolumn::text_format {
namespace {

using enum LineFault::Kind;

void ExpectText(Column& column) {
  column.values.lane = Lane::kBytes;
  for (Column& child : column.children) ExpectText(child);
}

bool HoldsAnything(std::span<const std::string_view> fields, size_t from) {
  return from < fields.size() && std::ranges::any_of(
                                     fields.subspan(from),
                                     [](std::string_view field) {
                                       return !field.empty() && field != "\\N" && field != "\"\"";
                                     });
}

class RowReader final : public RowSource {
 public:
  RowReader(std::string path, RecordReader reader, TextShape shape, const Type& schema,
            FaultWatch watch)
      : path_(std::move(path)),
        reader_(std::move(reader)),
        shape_(std::move(shape)),
        dialect_(shape_.dialect),
        schema_(schema),
        watch_(std::move(watch)),
        filler_(dialect_, schema_, watch_) {}

  Result<bool> Next(RowBatch& batch) override {
    batch.numbers.clear();
    while (batch.numbers.empty()) {
      RC_ASSIGN(const bool has_more, reader_.Next(batch.text, records_));
      if (!has_more) return false;
      batch.columns.resize(schema_.children.size());
      for (size_t i = 0; i < batch.columns.size(); ++i) {
        batch.columns[i].Reset(schema_.children[i].type);
        ExpectText(batch.columns[i]);
      }
      for (const Record& record : records_.all) {
        if (Status added = Add(record, batch); !added)
          return std::unexpected(InFile(path_, std::move(added).error()));
      }
    }
    batch.rows = batch.numbers.size();
    return true;
  }

  int64_t position() const override { return reader_.position(); }

 private:
  Status Report(LineFault::Kind kind, const Record& record) const {
    return watch_.listener({kind, record.line, record.offset, record.bytes});
  }

  Status Add(const Record& record, RowBatch& batch) {
    // Where lines have one field, an empty line is an empty value.
    if (record.IsBlank() && (dialect_.IsJson() || shape_.usual_fields > 1))
      return Report(kBlankLine, record);
    if (dialect_.IsJson()) {
      if (watch_.is_thorough) RC_TRY(WatchFraming(record));
      if (record.bytes.empty()) return {};
      batch.numbers.push_back(record.line);
      return filler_.AddObject(record, batch.columns);
    }
    const auto fields = records_.FieldsOf(record);
    const size_t columns = batch.columns.size();
    if (dialect_.quote == 0 && SplitsQuotes(fields, std::min(columns, shape_.usual_fields))) {
      return Report(kSplitQuotes, record);
    }
    if (fields.size() > record.bytes.size() && fields.size() > 1 && dialect_.separator() != '\1')
      RC_TRY(Report(kOnlySeparators, record));
    if (HoldsAnything(fields, columns)) RC_TRY(Report(kExtraFields, record));
    if (watch_.is_thorough) RC_TRY(WatchFields(record, fields));
    batch.numbers.push_back(record.line);
    return filler_.AddFields(record, fields, batch.columns);
  }

  Status WatchFraming(const Record& record) {
    is_in_array_ |= record.Has(Record::kInArray);
    if (is_in_array_) return Report(kInArray, record);
    if (record.Has(Record::kSpansLines)) return Report(kSeveralLines, record);
    return record.Has(Record::kSharesLine) ? Report(kRunTogether, record) : Status();
  }

  Status WatchFields(const Record& record, std::span<const std::string_view> fields) const {
    if (HoldsAnything(fields, shape_.usual_fields)) RC_TRY(Report(kLongLine, record));
    if (fields.size() < std::min(shape_.usual_fields, schema_.children.size()))
      RC_TRY(Report(kShortLine, record));
    if (record.Has(Record::kSpansLines)) return Report(kLineBreak, record);
    if (record.Has(Record::kStrayQuote))
      return Report(
          std::ranges::count(record.bytes, dialect_.quote) % 2 == 1 ? kUnclosedQuote : kStrayQuote,
          record);
    if (dialect_.quote != 0)
      return record.Has(Record::kEscaped) && HasLoneEscape(record.bytes)
                 ? Report(kLoneEscape, record)
                 : Status();
    // Hive's own files hold any text, quotes included.
    const auto is_quoted = [](std::string_view field) {
      return field.size() > 1 && field.starts_with('"') && field.ends_with('"');
    };
    return dialect_.separator() != '\1' && std::ranges::any_of(fields, is_quoted)
               ? Report(kQuotes, record)
               : Status();
  }

  bool HasLoneEscape(std::string_view line) const {
    for (size_t i = line.find(dialect_.escape); i != std::string_view::npos;
         i = line.find(dialect_.escape, i + 2)) {
      if (i + 1 == line.size() || (line[i + 1] != dialect_.escape && line[i + 1] != dialect_.quote))
        return true;
    }
    return false;
  }

  std::string path_;
  RecordReader reader_;
  TextShape shape_;
  const TextDialect& dialect_;
  const Type& schema_;
  FaultWatch watch_;
  ColumnFiller filler_;
  Records records_;
  bool is_in_array_ = false;
};

}  // namespace

Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const TextShape& shape,
                                            const Type& schema, FaultWatch watch) {
  const std::string& path = file.entry().path;
  RC_ASSIGN(RecordReader reader,
            RecordReader::Open(file, path, shape.dialect, shape.skipped_lines));
  return std::make_unique<RowReader>(path, std::move(reader), shape, schema, std::move(watch));
}

}  // namespace recolumn::text_format
