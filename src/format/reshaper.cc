#include "format/reshaper.h"

#include "format/orc/timestamps.h"
#include "format/text/fields.h"

namespace recolumn {

Result<std::vector<Reshaper>> Reshaper::Make(const Rewrite& rewrite,
                                             std::span<const FieldMapping> columns) {
  RC_ASSIGN(std::vector<Node> roots, MakeNodes(rewrite, columns, rewrite.stored, 0, {}));
  std::vector<Reshaper> made(roots.size());
  for (size_t i = 0; i < made.size(); ++i) made[i].root_ = std::move(roots[i]);
  return made;
}

Result<std::vector<Reshaper::Node>> Reshaper::MakeNodes(const Rewrite& rewrite,
                                                        std::span<const FieldMapping> mappings,
                                                        const Type& parent, size_t first_leaf,
                                                        const FieldPath& path) {
  std::vector<size_t> first_leaves = {first_leaf};
  for (const Field& child : parent.children)
    first_leaves.push_back(first_leaves.back() + CountLeaves(child.type));
  std::vector<Node> nodes;
  for (const FieldMapping& mapping : mappings) {
    nodes.push_back({&mapping});
    if (mapping.source == FieldMapping::kAdded) continue;
    RC_ASSIGN(nodes.back(), MakeNode(rewrite, mapping, parent.children[mapping.source],
                                     first_leaves[mapping.source], path));
  }
  return nodes;
}

Result<Reshaper::Node> Reshaper::MakeNode(const Rewrite& rewrite, const FieldMapping& mapping,
                                          const Field& stored, size_t first_leaf, FieldPath path) {
  Node node{&mapping};
  path.push_back(stored.name);
  RC_ASSIGN(node.children, MakeNodes(rewrite, mapping.children, stored.type, first_leaf, path));
  if (stored.type.IsNested()) return node;

  const Type from = rewrite.text ? text_format::TypeAsRead(mapping.type) : mapping.type;
  RC_ASSIGN(auto cast, Cast::Make(from, mapping.casts, rewrite.OptionsOf(first_leaf)));
  if (rewrite.to == FileFormat::kOrc) {
    RC_ASSIGN(cast, orc_format::WithinLimits(std::move(cast), mapping.final_type(), ""));
  }
  node.converter.emplace(PathText(path), from, mapping.final_type(), std::move(cast));
  return node;
}

Status Reshaper::Fill(Node& node, const Column& in, const LeafPlace& place, Column& out,
                      RejectionLog& log) {
  if (node.converter) return node.converter->Convert(in, place, out, log);
  const TypeKind kind = node.mapping->type.kind;
  out.size = in.size;
  out.present = in.present;
  out.lengths = in.lengths;
  out.children.resize(node.children.size());
  const Counts counts = CountsBelow(place.counts, in, kind, 0);
  for (size_t i = 0; i < node.children.size(); ++i) {
    const FieldMapping& child = *node.children[i].mapping;
    if (child.source == FieldMapping::kAdded) {
      const size_t entries = kind == TypeKind::kStruct ? in.CountPresent() : in.children[i].size;
      out.children[i].Reset(MappedType(child), entries);
      continue;
    }
    const LeafPlace below{place.rows, counts, kind == TypeKind::kMap && i == 0 ? &in : nullptr};
    RC_TRY(Fill(node.children[i], in.children[child.source], below, out.children[i], log));
  }
  return {};
}

Result<const Column*> Reshaper::Apply(const std::vector<Column>& source,
                                      std::span<const int64_t> rows, RejectionLog& log) {
  const FieldMapping& mapping = *root_.mapping;
  if (mapping.source == FieldMapping::kAdded) {
    out_.Reset(MappedType(mapping), rows.size());
  } else {
    RC_TRY(Fill(root_, source[mapping.source], {rows, Counts()}, out_, log));
  }
  return &out_;
}

}  // namespace recolumn
