#include "format/orc/new_types.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "cast/cast.h"
#include "format/orc/fields.h"
#include "format/orc/types.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

using Kind = Recoding::Kind;

// Types of one family have the same streams, statistics and bloom filters.
bool ShareStreams(const orc::Type& stored, orc::TypeKind kind) {
  const auto are_both = [&](std::initializer_list<orc::TypeKind> family) {
    return std::ranges::contains(family, stored.getKind()) && std::ranges::contains(family, kind);
  };
  // Hive 0.11 gave each decimal value a scale of its own.
  return are_both({orc::SHORT, orc::INT, orc::LONG}) || are_both({orc::STRING, orc::VARCHAR}) ||
         (are_both({orc::DECIMAL}) && stored.getPrecision() > 0);
}

Message& SetKind(Message& entry, const Type& type) {
  entry.Set(type_entry::kKind, KindOf(type));
  entry.Erase(type_entry::kLength).Erase(type_entry::kPrecision).Erase(type_entry::kScale);
  if (type.IsText() && type.kind != TypeKind::kString) entry.Set(type_entry::kLength, type.length);
  if (type.kind == TypeKind::kDecimal)
    entry.Set(type_entry::kPrecision, type.precision).Set(type_entry::kScale, type.scale);
  return entry;
}

class TypeWriter {
 public:
  TypeWriter(const OrcFile& file, const Rewrite& rewrite, std::vector<Message> stored,
             bool fast_paths)
      : file_(file), rewrite_(rewrite), stored_(std::move(stored)), fast_paths_(fast_paths) {
    for (size_t leaf = 0; leaf < file.leaves.size(); ++leaf)
      leaf_numbers_[file.leaves[leaf]->getColumnId()] = leaf;
  }

  Result<NewTypes> Run() && {
    const orc::Type& root = file_.reader->getType();
    RC_TRY(file_.transactional ? WriteWrapper(root) : Write(root, rewrite_.mapping, {}));
    const std::vector<Leaf> leaves = LeavesOf(file_.schema);
    for (const size_t leaf : rewrite_.must_be_null) {
      out_.recodings.push_back({.kind = Kind::kProveNull,
                                .source = file_.leaves[leaf]->getColumnId(),
                                .name = PathText(leaves[leaf].path),
                                .from = *leaves[leaf].type,
                                .casts = {Type()}});
    }
    out_.stored_columns = stored_.size();
    out_.keeps_stripes =
        std::ranges::equal(out_.copied, std::views::iota(size_t{0}, stored_.size()));
    out_.is_same = !moves_ && std::ranges::equal(out_.entries, stored_, {}, &Message::Serialize,
                                                 &Message::Serialize);
    return std::move(out_);
  }

 private:
  uint64_t Keep(const orc::Type& stored) {
    out_.entries.push_back(stored_[stored.getColumnId()]);
    out_.copied.emplace_back(stored.getColumnId());
    moves_ |= stored.getColumnId() + 1 != out_.entries.size();
    return out_.entries.size() - 1;
  }

  // The columns that identify a row and its transaction stay as they are.
  Status WriteWrapper(const orc::Type& root) {
    Keep(root);
    const uint64_t last = root.getSubtypeCount() - 1;
    for (uint64_t i = 0; i < last; ++i) Keep(*root.getSubtype(i));
    return Write(*root.getSubtype(last), rewrite_.mapping, {});
  }

  Status Write(const orc::Type& stored, const FieldMapping& mapping, const FieldPath& path) {
    const uint64_t id = Keep(stored);
    if (!mapping.type.IsNested()) return WriteLeaf(stored, mapping, path, id);
    std::vector<uint64_t> children;
    for (const FieldMapping& child : mapping.children) {
      children.push_back(out_.entries.size());
      FieldPath below = path;
      below.push_back(child.source == FieldMapping::kAdded ? child.name
                                                           : ChildName(stored, child.source));
      if (child.source != FieldMapping::kAdded) {
        RC_TRY(Write(*stored.getSubtype(child.source), child, below));
        continue;
      }
      if (stored.getKind() != orc::STRUCT)
        return Fail(ErrorKind::kRefused, "cannot give " + PathText(below) + " another shape");
      out_.recodings.push_back({.kind = Kind::kAdd,
                                .source = stored.getColumnId(),
                                .target = children.back(),
                                .name = PathText(below),
                                .to = MappedType(child)});
      WriteAdded(child);
    }
    SetChildren(id, mapping, children);
    return {};
  }

  void WriteAdded(const FieldMapping& mapping) {
    const uint64_t id = out_.entries.size();
    SetKind(out_.entries.emplace_back(), mapping.type);
    out_.copied.emplace_back();
    std::vector<uint64_t> children;
    for (const FieldMapping& child : mapping.children) {
      children.push_back(out_.entries.size());
      WriteAdded(child);
    }
    SetChildren(id, mapping, children);
  }

  void SetChildren(uint64_t id, const FieldMapping& mapping,
                   const std::vector<uint64_t>& children) {
    Message& entry = out_.entries[id];
    if (entry.Numbers(type_entry::kChildren) != children)
      entry.SetNumbers(type_entry::kChildren, children);
    if (mapping.type.kind != TypeKind::kStruct) return;
    entry.SetTexts(type_entry::kNames,
                   std::ranges::to<std::vector>(mapping.children |
                                                std::views::transform(&FieldMapping::name)));
  }

  Status WriteLeaf(const orc::Type& stored, const FieldMapping& mapping, const FieldPath& path,
                   uint64_t id) {
    if (mapping.casts.empty()) {
      out_.keeps_timestamps |= stored.getKind() == orc::TIMESTAMP;
      return {};
    }
    const Type& to = mapping.final_type();
    const CastOptions options = rewrite_.OptionsOf(leaf_numbers_.at(stored.getColumnId()));
    RC_ASSIGN(const auto cast, Cast::Make(mapping.type, mapping.casts, options));
    const bool annotates = fast_paths_ && cast->KeepsValues() && ShareStreams(stored, KindOf(to)) &&
                           !options.null_on_invalid && options.null_if.empty();
    out_.recodings.push_back({annotates ? Kind::kAnnotate : Kind::kEncode, stored.getColumnId(), id,
                              PathText(path), mapping.type, to, mapping.casts, options});
    if (!annotates) out_.copied[id].reset();
    if (to == mapping.type) return {};
    RC_ASSIGN(std::vector<Message> attributes, out_.entries[id].Children(type_entry::kAttributes));
    std::erase_if(attributes, [](const Message& attribute) {
      return attribute.Bytes(pair::kKey) == kSparkTypeKey;
    });
    SetKind(out_.entries[id], to).SetChildren(type_entry::kAttributes, attributes);
    return {};
  }

  const OrcFile& file_;
  const Rewrite& rewrite_;
  std::vector<Message> stored_;
  bool fast_paths_;
  std::map<uint64_t, size_t> leaf_numbers_;
  bool moves_ = false;
  NewTypes out_;
};

}  // namespace

Result<NewTypes> RewriteTypes(const OrcFile& file, const Rewrite& rewrite, bool fast_paths) {
  if (file.schema != rewrite.stored) return ChangedSincePlanned();
  RC_ASSIGN(std::vector<Message> stored, file.tail.footer.Children(footer::kTypes));
  if (stored.size() != file.reader->getType().getMaximumColumnId() + 1)
    return Damaged("its types form no tree");
  return TypeWriter(file, rewrite, std::move(stored), fast_paths).Run();
}

}  // namespace recolumn::orc_format
