#include "format/parquet/schema_rewrite.h"

#include <algorithm>

#include "format/output.h"
#include "format/parquet/leaf_type.h"
#include "schema/type_text.h"

namespace recolumn::parquet_format {
namespace {

using thrift::Value;
using Form = SchemaField::Form;

Value NewElement(const std::string& name, int64_t how_often) {
  return thrift::Single(element::kRepetition, thrift::I32(how_often))
      .Set(element::kName, thrift::Binary(name));
}

bool Agrees(const Type& read, const FieldMapping& mapping) {
  if (!mapping.type.IsNested()) return read == AsStored(mapping.final_type());
  if (read.kind != mapping.type.kind || read.children.size() != mapping.children.size()) {
    return false;
  }
  for (size_t i = 0; i < read.children.size(); ++i) {
    const Field& child = read.children[i];
    if (child.name != mapping.children[i].name || !Agrees(child.type, mapping.children[i])) {
      return false;
    }
  }
  return true;
}

class SchemaWriter {
 public:
  SchemaWriter(const Footer& footer, const Rewrite& rewrite, const std::set<size_t>& now_optional)
      : stored_(footer.tree()[file_meta::kSchema].items),
        leaves_(footer.schema().leaves),
        rewrite_(rewrite),
        now_optional_(now_optional) {}

  // Writes `field` as mapped, under the name `name`.
  Status Write(const SchemaField& field, const FieldMapping& mapping, const std::string& name) {
    if (field.form == Form::kBare) return WriteElementOf(field, mapping, name);
    Value& node = out_.elements.emplace_back(stored_[field.element]);
    const std::string old_name = node[element::kName].bytes;
    node.Set(element::kName, thrift::Binary(name));
    if (field.form == Form::kLeaf) {
      WriteLeaf(field.first_leaf, mapping, node);
      return {};
    }
    if (field.form == Form::kTwoLevel) {
      return WriteElementOf(field, mapping, ElementName(field, mapping, old_name, name));
    }
    if (field.form == Form::kStruct) {
      node.Set(element::kChildren, thrift::I32(std::ssize(mapping.children)));
    } else {
      Value& repeated = out_.elements.emplace_back(stored_[field.element + 1]);
      if (mapping.children.size() == 1 && NamesAnElement(repeated[element::kName].bytes, name)) {
        repeated.Set(element::kName, thrift::Binary("list"));
      }
    }
    return WriteChildren(field, mapping);
  }

  NewSchema Take() { return std::move(out_); }

 private:
  const std::string& StoredName(const SchemaField& field) const {
    return stored_[field.element][element::kName].bytes;
  }

  // In a list of two levels, only its name tells a struct of one field from a wrapper.
  std::string ElementName(const SchemaField& list, const FieldMapping& mapping,
                          const std::string& old_list_name, const std::string& list_name) const {
    const SchemaField& item = list.children[0];
    if (StoredName(item) == old_list_name + "_tuple") return list_name + "_tuple";
    const auto& fields = mapping.children[0].children;
    const bool narrowed = item.form == Form::kStruct && fields.size() == 1 &&
                          (item.children.size() > 1 || fields[0].source == FieldMapping::kAdded);
    return narrowed ? "array" : StoredName(item);
  }

  Status WriteElementOf(const SchemaField& list, const FieldMapping& mapping,
                        const std::string& name) {
    if (mapping.children[0].source == FieldMapping::kAdded) {
      return Fail(ErrorKind::kRefused, "the old-style list " + name + " cannot hold NULL elements");
    }
    return Write(list.children[0], mapping.children[0], name);
  }

  Status WriteChildren(const SchemaField& parent, const FieldMapping& mapping) {
    for (const FieldMapping& child : mapping.children) {
      if (child.source != FieldMapping::kAdded) {
        const SchemaField& field = parent.children[child.source];
        RC_TRY(Write(field, child, parent.form == Form::kStruct ? child.name : StoredName(field)));
      } else if (!HasStoredLeaf(parent)) {
        return Fail(ErrorKind::kRefused, "cannot add " + child.name + " where no column is stored");
      } else {
        RC_TRY(WriteAdded(child, repetition::kOptional, parent));
      }
    }
    return {};
  }

  static bool HasStoredLeaf(const SchemaField& field) {
    return field.form == Form::kLeaf || std::ranges::any_of(field.children, HasStoredLeaf);
  }

  void WriteLeaf(size_t leaf, const FieldMapping& mapping, Value& node) {
    const Type type = AsStored(mapping.final_type());
    if (type != leaves_[leaf].type) WriteLeafType(type, node);
    if (now_optional_.contains(leaf)) {
      node.Set(element::kRepetition, thrift::I32(repetition::kOptional));
    }
    out_.plans.push_back(
        {.source = leaf, .casts = mapping.casts, .options = rewrite_.OptionsOf(leaf)});
  }

  Status WriteAdded(const FieldMapping& added, int64_t how_often, const SchemaField& parent) {
    Value& node = out_.elements.emplace_back(NewElement(added.name, how_often));
    const TypeKind kind = added.type.kind;
    if (kind == TypeKind::kUnion) return Fail(ErrorKind::kRefused, "Parquet has no union type");
    if (!added.type.IsNested()) {
      WriteLeafType(added.type, node);
      out_.plans.push_back({.source = parent.first_leaf, .added_below = parent.inner});
      return {};
    }
    const Value width = thrift::I32(std::ssize(added.children));
    const bool is_map = kind == TypeKind::kMap;
    if (kind == TypeKind::kStruct) {
      node.Set(element::kChildren, width);
    } else {
      node.Set(element::kChildren, thrift::I32(1))
          .Set(element::kConverted, thrift::I32(is_map ? converted::kMap : converted::kList))
          .Set(element::kLogical, thrift::Single(is_map ? logical::kMap : logical::kList));
      out_.elements.push_back(NewElement(is_map ? "key_value" : "list", repetition::kRepeated)
                                  .Set(element::kChildren, width));
    }
    for (const FieldMapping& child : added.children) {
      const bool is_key = is_map && &child == added.children.data();
      RC_TRY(WriteAdded(child, is_key ? repetition::kRequired : repetition::kOptional, parent));
    }
    return {};
  }

  const std::vector<Value>& stored_;
  const std::vector<LeafColumn>& leaves_;
  const Rewrite& rewrite_;
  const std::set<size_t>& now_optional_;
  NewSchema out_;
};

}  // namespace

Result<NewSchema> RewriteSchema(const Footer& footer, const Rewrite& rewrite,
                                const std::set<size_t>& now_optional) {
  if (footer.schema().type != rewrite.stored) return ChangedSincePlanned();
  SchemaWriter writer(footer, rewrite, now_optional);
  const std::string& root_name = footer.tree()[file_meta::kSchema].items[0][element::kName].bytes;
  RC_TRY(writer.Write(footer.schema().root, rewrite.mapping, root_name));
  NewSchema result = writer.Take();
  RC_ASSIGN(result.schema, ReadSchema(result.elements, CalendarsOf(footer.key_values())));
  if (!Agrees(result.schema.type, rewrite.mapping)) {
    return Fail(ErrorKind::kInternal, "the new schema would read as " +
                                          TypeText(result.schema.type) + ", not as planned");
  }
  return result;
}

}  // namespace recolumn::parquet_format
