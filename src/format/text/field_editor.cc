// The LineEditor of fields between separators.
#include <algorithm>
#include <memory>
#include <span>

#include "format/output.h"
#include "format/text/fields.h"
#include "format/text/line_editor.h"
#include "format/text/record_reader.h"

namespace recolumn::text_format {
namespace {

using Parts = std::span<const std::string_view>;

class FieldEditor final : public LineEditor {
 public:
  FieldEditor(const Rewrite& rewrite, EditNode root, RejectionLog& log)
      : rewrite_(rewrite),
        shape_(*rewrite.text),
        dialect_(shape_.dialect),
        root_(std::move(root)),
        log_(log),
        null_text_(dialect_.null_text.value_or("")) {}

  Status EditPreamble(std::string_view preamble, std::string& out) override {
    const bool has_mark = preamble.starts_with(kByteOrderMark);
    preamble.remove_prefix(has_mark ? kByteOrderMark.size() : 0);
    if (has_mark) out += kByteOrderMark;
    const int lacking = rewrite_.tidies ? dialect_.header_lines - shape_.skipped_lines : 0;
    const bool needs_header = lacking > 0 && shape_.header_line == 0;
    out.append(std::max(lacking - (needs_header ? 1 : 0), 0), '\n');
    const size_t kept = AfterLines(preamble, -lacking);
    const size_t start = AfterLines(preamble, shape_.header_line - 1);
    if (shape_.header_line == 0 || kept > start) {
      out += preamble.substr(kept);
      if (needs_header) RC_TRY(EditHeader({}, root_.children.size(), out));
      out.append(needs_header ? 1 : 0, '\n');
      return {};
    }
    const std::string padded = std::string(preamble.substr(start)).append(kPadding, '\0');
    Records records;
    TextPosition at{shape_.header_line};
    RC_TRY(SplitRecords(std::string_view(padded).substr(0, preamble.size() - start), true, dialect_,
                        at, records));
    if (records.all.empty()) return ChangedSincePlanned();
    const Record& header = records.all.front();
    out += preamble.substr(kept, start - kept);
    RC_TRY(EditHeader(records.FieldsOf(header),
                      CountKept(root_, header.fields, rewrite_.stored.children.size()), out));
    out += preamble.substr(start + header.bytes.size());
    return {};
  }

  Status EditRecord(const Records& records, const Record& record, std::string& out) override {
    line_ = record.line;
    refusals_before_line_ = log_.refusals();
    const Parts fields = records.FieldsOf(record);
    if (record.IsBlank() && shape_.usual_fields > 1) {
      if (!rewrite_.tidies) out.append(record.bytes).append(record.ending);
      return {};
    }
    if (dialect_.quote == 0 &&
        SplitsQuotes(fields, std::min(rewrite_.stored.children.size(), shape_.usual_fields))) {
      return log_.Add(line_, "the line", kSplitQuotesReason, false,
                      [&] { return std::string(record.bytes); });
    }
    has_escapes_ = dialect_.quote == 0 && record.Has(Record::kEscaped);
    const size_t start = out.size();
    RC_TRY(EditStruct(root_, fields, rewrite_.stored.children.size(), 0, out));
    out += record.ending;
    // An empty last line is a row only if it ends with a break.
    if (out.size() == start) out += '\n';
    return {};
  }

 private:
  // Fields that a line lacks at its end are NULL as it is.
  size_t CountKept(const EditNode& parent, size_t parts, size_t stored) const {
    size_t count = parent.children.size();
    const auto is_absent = [&](const FieldMapping& child) {
      return child.source == FieldMapping::kAdded ? !rewrite_.writes_added
                                                  : std::cmp_greater_equal(child.source, parts);
    };
    while (parts <= stored && count > 1 && is_absent(*parent.children[count - 1].mapping)) --count;
    return count;
  }

  Status EditHeader(Parts cells, size_t count, std::string& out) {
    for (size_t i = 0; i < count; ++i) {
      const EditNode& column = root_.children[i];
      if (i > 0) out += dialect_.separator();
      const bool has_cell =
          column.stored != nullptr && std::cmp_less(column.mapping->source, cells.size());
      const std::string_view cell = has_cell ? cells[column.mapping->source] : "";
      if (has_cell &&
          (column.stored->name == column.mapping->name || !Names(cell, column.stored->name))) {
        out += cell;
        continue;
      }
      const auto field = FieldOf(column.mapping->name, dialect_, 1,
                                 dialect_.quote != 0 && cell.starts_with(dialect_.quote));
      if (!field)
        return Fail(ErrorKind::kRefused, "the header cannot hold the name " + column.mapping->name,
                    "choose one without the separator");
      out += *field;
    }
    AppendRest(cells, rewrite_.stored.children.size(), 0, out);
    return {};
  }

  void AppendSeparator(size_t depth, std::string& out) const {
    // An escape that ended its line stood for itself. Here it would swallow the separator.
    if (has_escapes_ && (out.size() - out.find_last_not_of(dialect_.escape)) % 2 == 0) [[unlikely]]
      out += dialect_.escape;
    out += dialect_.separators[depth];
  }

  // Fields that no column names stay, after all the others.
  void AppendRest(Parts parts, size_t from, size_t depth, std::string& out) const {
    for (size_t i = from; i < parts.size(); ++i) {
      AppendSeparator(depth, out);
      out += parts[i];
    }
  }

  Status EditStruct(EditNode& parent, Parts parts, size_t stored, size_t depth, std::string& out) {
    for (size_t i = 0, count = CountKept(parent, parts.size(), stored); i < count; ++i) {
      EditNode& child = parent.children[i];
      if (i > 0) AppendSeparator(depth, out);
      if (child.stored == nullptr || std::cmp_greater_equal(child.mapping->source, parts.size())) {
        out += null_text_;
      } else {
        RC_TRY(EditField(child, parts[child.mapping->source], depth + 1, out));
      }
    }
    AppendRest(parts, stored, depth, out);
    return {};
  }

  Status EditField(EditNode& node, std::string_view raw, size_t depth, std::string& out,
                   bool is_key = false) {
    if (!node.alters || raw == dialect_.null_text) {
      out += raw;
      return {};
    }
    if (node.value) return EditValue(*node.value, raw, depth, is_key, out);
    const size_t start = out.size();
    RC_TRY(EditNested(node, raw, depth, out));
    return KeepPresent(node, raw, std::string_view(out).substr(start), depth, out);
  }

  // A nested value that comes down to one NULL, or to nothing, would read as NULL or as empty.
  Status KeepPresent(const EditNode& node, std::string_view raw, std::string_view edited,
                     size_t depth, std::string& out) {
    if (edited == raw || (!edited.empty() && edited != dialect_.null_text)) return {};
    if (node.stored->type.kind == TypeKind::kStruct) {
      if (node.children.size() > 1) {
        out.append(1, dialect_.separators[depth]).append(null_text_);
        return {};
      }
      if (edited != dialect_.null_text) return {};
    }
    // A refused value within it was written as NULL, and is reported already.
    if (log_.refusals() > refusals_before_line_) return {};
    return log_.Add(line_, node.stored->name,
                    "would hold one NULL or empty value, which this SerDe cannot tell from none; "
                    "convert the table first",
                    false, [&] { return std::string(raw); });
  }

  Status EditNested(EditNode& node, std::string_view raw, size_t depth, std::string& out) {
    const Type& type = node.stored->type;
    RC_ASSIGN(const std::vector<std::string_view> parts, PartsOf(raw, dialect_, depth));
    if (type.kind == TypeKind::kStruct)
      return EditStruct(node, parts, type.children.size(), depth, out);
    if (type.kind == TypeKind::kUnion) return EditUnion(node, raw, parts, depth, out);
    if (type.kind == TypeKind::kMap && node.children[0].value) node.children[0].value->StartMap();
    for (size_t i = 0; !raw.empty() && i < parts.size(); ++i) {
      if (i > 0) out += dialect_.separators[depth];
      RC_TRY(type.kind == TypeKind::kArray ? EditField(node.children[0], parts[i], depth + 1, out)
                                           : EditEntry(node, parts[i], depth + 1, out));
    }
    return {};
  }

  Status EditEntry(EditNode& map, std::string_view raw, size_t depth, std::string& out) {
    RC_ASSIGN(const std::vector<std::string_view> parts, PartsOf(raw, dialect_, depth));
    RC_TRY(EditField(map.children[0], parts[0], depth + 1, out, /*is_key=*/true));
    if (parts.size() == 1) return {};
    out += dialect_.separators[depth];
    return EditField(map.children[1], raw.substr(parts[0].size() + 1), depth + 1, out);
  }

  Status EditUnion(EditNode& node, std::string_view raw, Parts parts, size_t depth,
                   std::string& out) {
    const std::optional<size_t> tag = UnionTag(parts, node.children.size());
    out += tag ? raw.substr(0, parts[0].size() + 1) : raw;
    return tag ? EditField(node.children[*tag], parts[1], depth + 1, out) : Status();
  }

  Status EditValue(ValueEditor& value, std::string_view raw, size_t depth, bool is_key,
                   std::string& out) {
    const std::string_view text = TextOf(raw, dialect_, scratch_);
    if (text.empty() && IsNull(text, value.from(), dialect_)) {
      // It would no longer be NULL as text.
      out += IsNull(text, value.to(), dialect_) || !dialect_.null_text ? raw : null_text_;
      return {};
    }
    RC_ASSIGN(const ValueEditor::Outcome outcome, value.Edit(text, line_, is_key, log_));
    if (outcome != ValueEditor::Outcome::kRespell) {
      out += outcome == ValueEditor::Outcome::kKeep ? raw : null_text_;
      return {};
    }
    const auto field = FieldOf(value.spelling(), dialect_, depth,
                               dialect_.quote != 0 && raw.starts_with(dialect_.quote));
    if (!field)
      return value.Refuse(text,
                          "would hold a separator or a line break, which this SerDe cannot escape; "
                          "convert the table first",
                          line_, log_);
    out += *field;
    return {};
  }

  const Rewrite& rewrite_;
  const TextShape& shape_;
  const TextDialect& dialect_;
  EditNode root_;
  RejectionLog& log_;
  std::string null_text_;
  // Of the line that is being edited.
  int64_t line_ = 0;
  int64_t refusals_before_line_ = 0;
  bool has_escapes_ = false;
  std::string scratch_;
};

}  // namespace

Result<std::unique_ptr<LineEditor>> LineEditor::ForFields(const Rewrite& rewrite,
                                                          RejectionLog& log) {
  RC_ASSIGN(EditNode root, EditNode::Of(rewrite));
  return std::make_unique<FieldEditor>(rewrite, std::move(root), log);
}

}  // namespace recolumn::text_format
