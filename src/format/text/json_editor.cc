// The LineEditor of JSON, whose members go by name and so stay in their order.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "cast/plain_spelling.h"
#include "format/text/fields.h"
#include "format/text/json_tree.h"
#include "format/text/line_editor.h"

namespace recolumn::text_format {
namespace {

using Outcome = ValueEditor::Outcome;

std::string_view Between(std::string_view before, std::string_view after) {
  return {before.end(), after.begin()};
}

class JsonEditor final : public LineEditor {
 public:
  JsonEditor(const Rewrite& rewrite, EditNode root, RejectionLog& log)
      : rewrite_(rewrite), root_(std::move(root)), log_(log) {}

  Status EditPreamble(std::string_view preamble, std::string& out) override {
    out += preamble;
    return {};
  }

  Status EditRecord(const Records& /*records*/, const Record& record, std::string& out) override {
    line_ = record.line;
    is_in_array_ |= record.Has(Record::kInArray);
    if (rewrite_.tidies && record.bytes.empty()) return {};
    if (!rewrite_.tidies || !is_in_array_) out += record.lead;
    const size_t start = out.size();
    if (!record.bytes.empty()) {
      RC_ASSIGN(const JsonNode* object, parser_.Parse(record.bytes, record.line));
      RC_TRY(EditChildren(root_, rewrite_.stored, *object, out));
    }
    if (rewrite_.tidies && record.Has(Record::kSpansLines)) {
      // No string holds a line break as it is.
      out.erase(std::remove_if(out.begin() + start, out.end(),
                               [](char c) { return c == '\r' || c == '\n'; }),
                out.end());
    }
    const bool ends_oddly = record.Has(Record::kSharesLine) || !Trim(record.ending).empty();
    out += rewrite_.tidies && ends_oddly ? "\n" : record.ending;
    return {};
  }

 private:
  // Of an array or an object, with the punctuation and the blanks that were between them.
  Status EditChildren(EditNode& node, const Type& stored, const JsonNode& value, std::string& out) {
    const bool is_array = value.kind == JsonNode::Kind::kArray;
    std::string_view last = value.raw.substr(0, 1);
    std::string_view opening;
    out += last;
    if (stored.kind == TypeKind::kMap && node.children.front().value)
      node.children.front().value->StartMap();
    bool is_first = true;
    for (const JsonNode& child : value.children) {
      const std::string_view gap = Between(last, is_array ? child.raw : child.raw_key);
      if (&child == value.children.data()) opening = gap;
      last = child.raw;
      EditNode* field = stored.kind == TypeKind::kStruct ? nullptr : &node.children.back();
      if (const auto index = field == nullptr ? keys_.Find(stored, child.key) : std::nullopt) {
        if (!node.places[*index]) continue;
        field = &node.children[*node.places[*index]];
      }
      out += std::exchange(is_first, false) ? opening : gap;
      if (!is_array) {
        RC_TRY(stored.kind == TypeKind::kMap ? EditMapKey(node.children.front(), child, out)
                                             : EditName(field, stored, value, child, out));
        out += Between(child.raw_key, child.raw);
      }
      RC_TRY(EditValue(field, child, out));
    }
    out.append(last.data() + last.size(), value.raw.data() + value.raw.size());
    return {};
  }

  Status EditName(const EditNode* field, const Type& stored, const JsonNode& object,
                  const JsonNode& member, std::string& out) {
    if (field == nullptr || field->stored->name == field->mapping->name) {
      out += member.raw_key;
      return {};
    }
    const std::string& name = field->mapping->name;
    out += JsonString(name);
    const auto has_name = [&](const JsonNode& other) {
      return !keys_.Find(stored, other.key) && EqualsIgnoringCase(other.key, name);
    };
    if (std::ranges::none_of(object.children, has_name)) return {};
    return log_.Add(line_, field->stored->name,
                    "stands beside a key of its new name; choose another, or drop one of the two",
                    false, [&] { return std::string(member.raw); });
  }

  Status EditMapKey(EditNode& key, const JsonNode& member, std::string& out) {
    RC_ASSIGN(const Outcome outcome, key.value
                                         ? key.value->Edit(member.key, line_, /*is_key=*/true, log_)
                                         : Outcome::kKeep);
    out += outcome == Outcome::kRespell ? JsonString(key.value->spelling()) : member.raw_key;
    return {};
  }

  Status EditValue(EditNode* field, const JsonNode& value, std::string& out) {
    if (field == nullptr || !field->alters || value.kind == JsonNode::Kind::kNull) {
      out += value.raw;
      return {};
    }
    if (field->value) return EditLeaf(*field->value, value, out);
    if (value.Suits(field->stored->type))
      return EditChildren(*field, field->stored->type, value, out);
    return log_.Add(line_, field->stored->name, kOtherNestingReason, false,
                    [&] { return std::string(value.raw); });
  }

  Status EditLeaf(ValueEditor& editor, const JsonNode& value, std::string& out) {
    const bool was_null = value.text.empty() && IsNull("", editor.from(), rewrite_.text->dialect);
    RC_ASSIGN(const Outcome outcome,
              was_null ? Outcome::kNull : editor.Edit(value.text, line_, /*is_key=*/false, log_));
    const bool is_bare = editor.to().kind <= TypeKind::kDecimal;
    if (outcome == Outcome::kNull) {
      out += "null";
    } else if (outcome == Outcome::kKeep && is_bare == (value.kind != JsonNode::Kind::kString)) {
      out += value.raw;
    } else if (!is_bare) {
      out += JsonString(editor.spelling());
    } else if (const std::string spelling = editor.spelling();
               casting::IsPlainSpelling(editor.to(), spelling)) {
      out += spelling;
    } else {
      return editor.Refuse(
          value.text,
          "is NaN or infinite, which JSON cannot hold as a number; --null-if TEXT makes it NULL",
          line_, log_);
    }
    return {};
  }

  const Rewrite& rewrite_;
  EditNode root_;
  RejectionLog& log_;
  JsonParser parser_;
  KeyIndex keys_;
  int64_t line_ = 0;
  bool is_in_array_ = false;
};

}  // namespace

Result<std::unique_ptr<LineEditor>> LineEditor::ForJson(const Rewrite& rewrite, RejectionLog& log) {
  RC_ASSIGN(EditNode root, EditNode::Of(rewrite));
  return std::make_unique<JsonEditor>(rewrite, std::move(root), log);
}

}  // namespace recolumn::text_format
