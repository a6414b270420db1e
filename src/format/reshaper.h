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
  /// `column` is a child of the rewrite's mapping. Both must outlive the result.
  static Result<Reshaper> Make(const Rewrite& rewrite, const FieldMapping& column);

  /// The result may view `source`, and lasts until the next call.
  Result<const Column*> Apply(const std::vector<Column>& source, std::span<const int64_t> rows,
                              RejectionLog& log);

 private:
  struct Node {
    const FieldMapping* mapping = nullptr;
    std::optional<LeafConverter> converter;
    std::vector<Node> children;
  };

  static Result<Node> MakeNode(const Rewrite& rewrite, const FieldMapping& mapping,
                               const Type& parent, size_t first_leaf, FieldPath path);
  static Status Fill(Node& node, const Column& in, const LeafPlace& place, Column& out,
                     RejectionLog& log);

  Node root_;
  Column out_;
};

}  // namespace recolumn
