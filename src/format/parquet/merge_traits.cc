// TraitsOf of merge.h.
#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "format/parquet/embedded_schemas.h"
#include "format/parquet/footer.h"
#include "format/parquet/merge.h"

namespace recolumn::parquet_format {
namespace {

// Arrow keeps time zones, and types that Parquet has no name for, in a copy of the schema.
std::vector<std::string> ArrowTypesOf(const Footer& footer) {
  std::vector<std::string> types(footer.schema().root.children.size());
  const auto copy = footer.key_values().find(kArrowSchemaKey);
  if (copy == footer.key_values().end()) return types;
  const auto schema = ReadArrowSchema(copy->second);
  const bool is_readable = schema && std::cmp_equal(schema->num_fields(), types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    types[i] = is_readable ? schema->field(static_cast<int>(i))->ToString(/*show_metadata=*/true)
                           : copy->second;
  }
  return types;
}

bool CanEncode(const LeafColumn& leaf) {
  // The library would give these other statistics than their annotation needs.
  return leaf.type.kind != TypeKind::kOpaque && leaf.type.annotation.find("geo") != 0;
}
}  // namespace

Result<MergeTraits> TraitsOf(FileReader& file) {
  RC_ASSIGN(const Footer footer, Footer::Read(file, Footer::ForPages));
  const Schema& schema = footer.schema();
  MergeTraits traits{.can_encode = std::ranges::all_of(schema.leaves, CanEncode)};
  // Readers go by the writer's name to trust statistics, and to shift INT96 by a time zone.
  std::string family = fmt::format("{} {}", footer.tree()[file_meta::kCreatedBy].bytes,
                                   footer.tree().Has(file_meta::kColumnOrders));
  for (const auto& [key, value] : footer.key_values()) {
    if ((DecidesShape(key) && key != kSparkSchemaKey) || key == "geo")
      family += fmt::format(" {:?} {:?}", key, value);
  }
  const auto form = std::make_shared<MergeForm>();
  traits.form = form;
  form->family = HexDigest(family);

  const std::vector<thrift::Value>& elements = footer.tree()[file_meta::kSchema].items;
  const std::vector<std::string> arrow_types = ArrowTypesOf(footer);
  for (size_t i = 0; i < schema.root.children.size(); ++i) {
    const size_t first = schema.root.children[i].element;
    const size_t end =
        i + 1 < schema.root.children.size() ? schema.root.children[i + 1].element : elements.size();
    std::string column = arrow_types[i];
    for (size_t place = first; place < end; ++place) column += thrift::Serialize(elements[place]);
    form->columns.push_back(HexDigest(column));
    form->may_be_null.push_back(elements[first][element::kRepetition].number ==
                                repetition::kOptional);
  }
  for (size_t group = 0; group < footer.groups().size(); ++group) {
    MergeTraits::Group& own =
        traits.groups.emplace_back(footer.groups()[group][row_group::kRows].number);
    for (size_t leaf = 0; leaf < schema.leaves.size(); ++leaf)
      own.bytes += footer.ChunkAt(group, leaf).range.length;
  }
  return traits;
}

}  // namespace recolumn::parquet_format
