// Giving whole columns the fields and the types of a mapping.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "format/leaf_converter.h"

namespace recolumn {

/// For one top-level column, and one thread at a time.
class Reshaper {
 public:
  /// One for each of `columns`, which are children of the rewrite's mapping. Both must outlive
  /// them.
  static Result<std::vector<Reshaper>> Make(const Rewrite& rewrite,
                                            std::span<const FieldMapping> columns);

  /// The result may view `source`, and lasts until the next call.
  Result<const Column*> Apply(const std::vector<Column>& source, std::span<const int64_t> rows,
                              RejectionLog& log);

 private:
  struct Node {
    const FieldMapping* mapping = nullptr;
    std::optional<LeafConverter> converter;
    std::vector<Node> children;
  };

  static Result<std::vector<Node>> MakeNodes(const Rewrite& rewrite,
                                             std::span<const FieldMapping> mappings,
                                             const Type& parent, size_t first_leaf,
                                             const FieldPath& path);
  static Result<Node> MakeNode(const Rewrite& rewrite, const FieldMapping& mapping,
                               const Field& stored, size_t first_leaf, FieldPath path);
  static Status Fill(Node& node, const Column& in, const LeafPlace& place, Column& out,
                     RejectionLog& log);

  Node root_;
  Column out_;
};

}  // namespace recolumn
