#include "schema/mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

FieldMapping MappingOf(std::string name, const Type& type, int source, std::string comment) {
  FieldMapping mapping{.name = std::move(name),
                       .source = source,
                       .type = type.IsNested() ? Type::Of(type.kind) : type,
                       .comment = std::move(comment)};
  mapping.children.reserve(type.children.size());
  for (const Field& child : type.children) {
    const int position = source == FieldMapping::kAdded ? source : mapping.children.size();
    mapping.children.push_back(MappingOf(child.name, child.type, position, child.comment));
  }
  return mapping;
}

// The child spelled exactly so, or else the first that differs only in letter case.
FieldMapping* FindNamed(FieldMapping& parent, const std::string& name, bool exact = false) {
  auto found = std::ranges::find(parent.children, name, &FieldMapping::name);
  if (found == parent.children.end() && !exact) {
    found = std::ranges::find_if(parent.children, [&](const FieldMapping& child) {
      return EqualsIgnoringCase(child.name, name);
    });
  }
  return found == parent.children.end() ? nullptr : &*found;
}

FieldMapping TakeOut(FieldMapping& parent, FieldMapping& child) {
  const auto place = parent.children.begin() + (&child - parent.children.data());
  FieldMapping taken = std::move(child);
  parent.children.erase(place);
  return taken;
}

void Insert(FieldMapping& parent, FieldMapping child, const std::vector<std::string>& after) {
  ptrdiff_t position = 0;
  for (const std::string& name : after) {
    if (const FieldMapping* sibling = FindNamed(parent, name)) {
      position = sibling - parent.children.data() + 1;
      break;
    }
  }
  parent.children.insert(parent.children.begin() + position, std::move(child));
}

void GainFields(FieldMapping& target, const FieldMapping& other) {
  if (target.type.kind != other.type.kind) return;
  for (const FieldMapping& child : other.children) {
    if (FieldMapping* own = FindNamed(target, child.name)) {
      GainFields(*own, child);
    } else {
      target.children.push_back(AddedMapping(child.name, MappedType(child)));
    }
  }
}

std::unexpected<Error> OtherShape(const Edit& edit, const FieldMapping& field) {
  return Fail(ErrorKind::kRefused,
              fmt::format("cannot change {}: \"{}\" is stored as {} here", PathText(edit.path),
                          field.name, TypeText(MappedType(field))),
              "no conversion leads between these shapes; rewrite that file with its own job");
}

class EditApplier {
 public:
  EditApplier(AddedFields added, bool is_table) : added_(added), is_table_(is_table) {}

  Result<FieldMapping> ApplyAll(const Type& schema, std::span<const Edit> edits) const {
    FieldMapping root = IdentityMapping(schema);
    for (const Edit& edit : edits) {
      if (!edit.path.empty()) RC_TRY(ApplyBelow(root, edit, 0));
    }
    return root;
  }

 private:
  Status ApplyBelow(FieldMapping& parent, const Edit& edit, size_t depth) const {
    if (parent.final_type().kind == TypeKind::kVoid) return {};
    const bool is_last = depth + 1 == edit.path.size();
    const bool in_struct = parent.type.kind == TypeKind::kStruct;
    FieldMapping* field = FindNamed(parent, edit.path[depth], edit.exact);
    if (!in_struct && (field == nullptr || (is_last && edit.kind != Edit::Kind::kRetype))) {
      return OtherShape(edit, parent);
    }
    if (field != nullptr) {
      return is_last ? ApplyTo(parent, *field, edit) : ApplyBelow(*field, edit, depth + 1);
    }
    if (is_last && edit.kind == Edit::Kind::kAdd && added_ == AddedFields::kWrite) {
      Insert(parent, MappingOf(edit.path.back(), edit.type, FieldMapping::kAdded, edit.text),
             edit.after);
    }
    return {};
  }

  Status ApplyTo(FieldMapping& parent, FieldMapping& field, const Edit& edit) const {
    switch (edit.kind) {
      case Edit::Kind::kRename:
        return Rename(parent, field, edit);
      case Edit::Kind::kRetype:
        return Retype(field, edit);
      case Edit::Kind::kFormat:
      case Edit::Kind::kAdd:  // A writer that knows the new schema has been here.
        break;
      case Edit::Kind::kDrop:
        TakeOut(parent, field);
        break;
      case Edit::Kind::kMove:
        Insert(parent, TakeOut(parent, field), edit.after);
        break;
      case Edit::Kind::kComment:
        field.comment = edit.text;
        break;
    }
    return {};
  }

  Status Rename(FieldMapping& parent, FieldMapping& field, const Edit& edit) const {
    const auto other = std::ranges::find_if(parent.children, [&](const FieldMapping& sibling) {
      return &sibling != &field && EqualsIgnoringCase(sibling.name, edit.text);
    });
    if (other == parent.children.end()) {
      field.name = edit.text;
    } else if (is_table_ && edit.joins) {
      GainFields(*other, field);
      TakeOut(parent, field);
    } else if (other->source == FieldMapping::kAdded) {
      field.name = edit.text;
      TakeOut(parent, *other);
    } else {
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot rename {} to {}: both are stored here", PathText(edit.path),
                              NameText(edit.text)),
                  "choose another name, or drop one of the two first");
    }
    return {};
  }

  static Status Retype(FieldMapping& field, const Edit& edit) {
    const bool is_void = field.type.kind == TypeKind::kVoid;
    if (field.type.IsNested() || (edit.type.IsNested() && !is_void)) return OtherShape(edit, field);
    if (edit.type.IsNested() || field.source == FieldMapping::kAdded) {
      field = MappingOf(field.name, edit.type, FieldMapping::kAdded, field.comment);
    } else {
      field.casts.push_back(edit.type);
    }
    return {};
  }

  AddedFields added_;
  bool is_table_;
};

}  // namespace

FieldMapping IdentityMapping(const Type& schema) { return MappingOf({}, schema, 0, {}); }

FieldMapping AddedMapping(std::string name, const Type& type) {
  return MappingOf(std::move(name), type, FieldMapping::kAdded, {});
}

Type MappedType(const FieldMapping& mapping) {
  Type type = mapping.final_type();
  type.children.reserve(mapping.children.size());
  for (const FieldMapping& child : mapping.children) {
    type.children.push_back({child.name, MappedType(child), child.comment});
  }
  return type;
}

Result<FieldMapping> ApplyEdits(const Type& schema, std::span<const Edit> edits,
                                AddedFields added) {
  return EditApplier(added, false).ApplyAll(schema, edits);
}

Result<FieldMapping> ApplyEditsToTable(const Type& columns, std::span<const Edit> edits) {
  return EditApplier(AddedFields::kWrite, true).ApplyAll(columns, edits);
}

}  // namespace recolumn
