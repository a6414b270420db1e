#include "format/text/value_editor.h"

#include <absl/strings/escaping.h>

#include "cast/plain_spelling.h"
#include "format/text/fields.h"

namespace recolumn::text_format {
namespace {

Status AddChildren(const Rewrite& rewrite, const Type& stored, size_t first_leaf,
                   const FieldPath& above, EditNode& parent) {
  std::vector<size_t> leaves = {first_leaf};
  for (const Field& child : stored.children)
    leaves.push_back(leaves.back() + CountLeaves(child.type));
  parent.places.resize(stored.children.size());
  for (const FieldMapping& mapping : parent.mapping->children) {
    EditNode& node = parent.children.emplace_back(&mapping);
    if (mapping.source == FieldMapping::kAdded) continue;
    parent.places[mapping.source] = parent.children.size() - 1;
    node.stored = &stored.children[mapping.source];
    node.alters = Alters(mapping, node.stored->type);
    if (!node.alters) continue;
    FieldPath path = above;
    path.push_back(node.stored->name);
    RC_TRY(AddChildren(rewrite, node.stored->type, leaves[mapping.source], path, node));
    if (mapping.casts.empty()) continue;
    RC_ASSIGN(node.value,
              ValueEditor::Make(path, mapping, rewrite.OptionsOf(leaves[mapping.source])));
  }
  return {};
}

}  // namespace

Result<EditNode> EditNode::Of(const Rewrite& rewrite) {
  EditNode root{.mapping = &rewrite.mapping, .alters = Alters(rewrite.mapping, rewrite.stored)};
  RC_TRY(AddChildren(rewrite, rewrite.stored, 0, {}, root));
  return root;
}

Result<ValueEditor> ValueEditor::Make(const FieldPath& path, const FieldMapping& leaf,
                                      const CastOptions& options) {
  ValueEditor editor;
  editor.column_ = PathText(path);
  editor.from_ = leaf.type;
  editor.to_ = leaf.final_type();
  RC_ASSIGN(editor.cast_, Cast::Make(TypeAsRead(leaf.type), leaf.casts, options));
  const bool is_binary =
      leaf.type.kind == TypeKind::kBinary || editor.to_.kind == TypeKind::kBinary;
  const bool rounds =
      options.rounding != Rounding::kExact && editor.to_.kind == TypeKind::kTimestamp;
  editor.keeps_plain_values_ =
      leaf.casts.size() == 1 &&
      (leaf.type.kind != TypeKind::kChar || editor.to_.kind == TypeKind::kChar) && !is_binary &&
      !rounds && options.date_format.empty() && options.decimal_mark != ',';
  return editor;
}

Result<ValueEditor::Outcome> ValueEditor::Edit(std::string_view text, int64_t line, bool is_key,
                                               RejectionLog& log) {
  in_.bytes = {from_.kind == TypeKind::kBinary ? BinaryOf(text, binary_) : text};
  cast_->Apply(in_, out_, rejections_);
  if (is_key && rejections_.empty() && MayMergeKeys(*cast_) && keys_.Collides(text, spelling()))
    rejections_.push_back({.index = 0, .reason = kKeyCollides});
  if (rejections_.empty()) {
    const bool is_right =
        keeps_plain_values_ ? casting::IsPlainSpelling(to_, text) : spelling() == text;
    return is_right ? Outcome::kKeep : Outcome::kRespell;
  }
  const Rejection& rejection = rejections_.front();
  const bool spoils_key = rejection.becomes_null && is_key;
  RC_TRY(log.Add(line, column_, spoils_key ? kCannotBeNull : rejection.reason,
                 rejection.becomes_null && !is_key, [&] { return std::string(text); }));
  return Outcome::kNull;
}

Status ValueEditor::Refuse(std::string_view text, std::string_view reason, int64_t line,
                           RejectionLog& log) const {
  return log.Add(line, column_, reason, false, [&] { return std::string(text); });
}

std::string ValueEditor::spelling() const {
  return to_.kind == TypeKind::kBinary ? absl::Base64Escape(out_.bytes.front())
                                       : ValueText(to_, out_, 0);
}

}  // namespace recolumn::text_format
