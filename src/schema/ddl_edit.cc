#include "schema/ddl_edit.h"

#include <fmt/format.h>

#include "base/text.h"
#include "schema/ddl.h"
#include "schema/table_edit.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

Splice Renamed(std::string_view source, TextSpan old_name, const std::string& name) {
  return {old_name, old_name.In(source).starts_with('`') ? Backticked(name) : NameDdl(name)};
}

std::string CommentDdl(const std::string& comment) {
  return comment.empty() ? "" : " COMMENT " + SqlLiteral(comment);
}

class FieldRewriter {
 public:
  explicit FieldRewriter(std::string_view source) : source_(source) {}

  Splice Fields(const FieldSyntax& syntax, const Type& old, const FieldMapping& mapping,
                bool are_columns) const {
    std::vector<ListItem> items;
    for (const FieldMapping& child : mapping.children) {
      if (child.source != FieldMapping::kAdded) {
        items.push_back({child.source, FieldText(syntax.children[child.source],
                                                 old.children[child.source], child)});
        continue;
      }
      const TextSpan model = syntax.children.empty() ? TextSpan() : syntax.children.back().name;
      items.push_back({.text = fmt::format("{}{}{}{}", Renamed(source_, model, child.name).text,
                                           are_columns ? ' ' : ':', TypeDdl(MappedType(child)),
                                           CommentDdl(child.comment))});
    }
    return RewriteFields(source_, syntax, items);
  }

 private:
  std::string FieldText(const FieldSyntax& syntax, const Field& old,
                        const FieldMapping& mapping) const {
    std::vector<Splice> splices;
    if (mapping.name != old.name) splices.push_back(Renamed(source_, syntax.name, mapping.name));
    SpliceType(syntax, old.type, mapping, splices);
    if (mapping.comment != old.comment) {
      const TextSpan end = {syntax.whole.end, syntax.whole.end};
      splices.push_back(
          {syntax.comment.empty() ? end : syntax.comment, CommentDdl(mapping.comment)});
    }
    return Spliced(source_, syntax.whole, std::move(splices));
  }

  void SpliceType(const FieldSyntax& syntax, const Type& old, const FieldMapping& mapping,
                  std::vector<Splice>& splices) const {
    if (!mapping.casts.empty() || mapping.source == FieldMapping::kAdded) {
      splices.push_back({syntax.type, TypeDdl(MappedType(mapping))});
    } else if (old.kind == TypeKind::kStruct) {
      splices.push_back(Fields(syntax, old, mapping, /*are_columns=*/false));
    } else {
      for (size_t i = 0; i < old.children.size(); ++i) {
        SpliceType(syntax.children[i], old.children[i].type, mapping.children[i], splices);
      }
    }
  }

  std::string_view source_;
};

std::vector<std::string> NamesIn(const NameClause& clause) {
  std::vector<std::string> names;
  names.reserve(clause.items.size());
  for (const auto& item : clause.items) names.push_back(item.name);
  return names;
}

// Keeps the clause's first `count` names, under their new spellings.
void SpliceNames(const DdlSyntax& syntax, const NameClause& clause, size_t count,
                 const TableEdit& edit, std::vector<Splice>& splices) {
  if (count < clause.items.size()) {
    splices.push_back({count == 0
                           ? clause.span
                           : TextSpan{clause.items[count - 1].end, clause.items.back().end}});
  }
  for (const auto& item : std::span(clause.items).first(count)) {
    const std::string name = edit.NewNameOf(item.name).value_or(item.name);
    if (name != item.name) splices.push_back(Renamed(syntax.source, item.name_span, name));
  }
}

Status SpliceSkew(const DdlSyntax& syntax, const TableEdit& edit, std::vector<Splice>& splices) {
  bool still_holds = true;
  for (const auto& item : syntax.skew.items) {
    const bool keeps_values = edit.KeepsValuesOf(item.name);
    if (syntax.skew_has_folders && (!keeps_values || edit.NewNameOf(item.name) != item.name)) {
      return Fail(
          ErrorKind::kRefused,
          fmt::format("cannot change {}: SKEWED BY keeps its name and values in folder names",
                      NameText(item.name)),
          "remove SKEWED BY from the table's definition first");
    }
    still_holds &= keeps_values;
  }
  SpliceNames(syntax, syntax.skew, still_holds ? syntax.skew.items.size() : 0, edit, splices);
  return {};
}

Status RequireConstraintsHold(const DdlSyntax& syntax, const TableEdit& edit) {
  for (const Field& column : syntax.table.columns.children) {
    const std::string lower = LowerCase(column.name);
    const bool is_named = syntax.constraints.named.contains(lower);
    if (!is_named && !syntax.constraints.with_default.contains(lower)) continue;
    const auto new_name = edit.NewNameOf(column.name);
    const bool changes_values = new_name && !edit.KeepsValuesOf(column.name);
    if (changes_values || (is_named && new_name != column.name)) {
      return Fail(ErrorKind::kRefused,
                  fmt::format("cannot change {}: a constraint or a default depends on it",
                              NameText(column.name)),
                  "take that out of the table's definition first");
    }
  }
  return {};
}

}  // namespace

Splice RewriteFields(std::string_view source, const FieldSyntax& parent,
                     std::span<const ListItem> items) {
  std::vector<TextSpan> spans;
  spans.reserve(parent.children.size());
  for (const FieldSyntax& child : parent.children) spans.push_back(child.whole);
  const bool is_tight = !parent.type.empty() && !parent.inside.In(source).contains(' ');
  return RewriteList(source, parent.inside, spans, items, is_tight ? "" : " ");
}

Splice RewriteProperties(const DdlSyntax& syntax, const Parameters& parameters) {
  const PropertyClause& clause = syntax.properties;
  const Parameters& old = syntax.table.parameters;
  if (parameters == old) return {};
  std::vector<TextSpan> spans;
  std::vector<ListItem> items;
  for (const auto& [key, whole, value] : clause.items) {
    if (parameters.contains(key)) {
      std::vector<Splice> splices;
      if (parameters.at(key) != old.at(key))
        splices.push_back({value, SqlLiteral(parameters.at(key))});
      items.push_back({spans.size(), Spliced(syntax.source, whole, std::move(splices))});
    }
    spans.push_back(whole);
  }
  for (const auto& [key, value] : parameters) {
    if (!old.contains(key)) items.push_back({.text = SqlLiteral(key) + '=' + SqlLiteral(value)});
  }
  if (items.empty()) return {clause.span};  // Hive takes no empty list.
  Splice list = RewriteList(syntax.source, clause.inside, spans, items);
  if (!clause.span.empty()) return list;
  return {clause.span, fmt::format("{}TBLPROPERTIES ({})", LineEndOf(syntax.source), list.text)};
}

std::vector<Splice> RewriteStorage(const DdlSyntax& syntax, std::string clauses) {
  std::vector<Splice> splices;
  splices.reserve(syntax.storage.size());
  for (const TextSpan& span : syntax.storage) splices.push_back({span, std::exchange(clauses, {})});
  return splices;
}

Result<std::string> EditDdl(std::string_view source, std::span<const Edit> edits) {
  RC_ASSIGN(const DdlSyntax syntax, ParseDdlSyntax(source));
  RC_ASSIGN(const TableEdit edit, TableEdit::Plan(syntax.table, edits));
  RC_TRY(RequireConstraintsHold(syntax, edit));
  std::vector<Splice> splices = {RewriteProperties(syntax, edit.NewParameters())};
  if (!syntax.has_stand_in_columns) {
    RC_ASSIGN(const FieldMapping listed, MapDeclaredColumns(syntax.listed, edits));
    splices.push_back(
        FieldRewriter(source).Fields(syntax.columns, syntax.listed, listed, /*are_columns=*/true));
  }
  SpliceNames(syntax, syntax.buckets, syntax.buckets.items.size(), edit, splices);
  SpliceNames(syntax, syntax.sorting, edit.StillSorted(NamesIn(syntax.sorting)).size(), edit,
              splices);
  RC_TRY(SpliceSkew(syntax, edit, splices));
  if (const auto format = FormatAfter(edits); format && format != syntax.table.format) {
    const bool is_source = !syntax.table.provider.empty() &&
                           !syntax.table.parameters.contains("spark.sql.sources.provider");
    const std::string clause =
        is_source ? fmt::format("USING {}", FormatName(*format)) : StorageDdl({*format});
    splices.append_range(RewriteStorage(syntax, std::string(LineEndOf(source)) + clause));
  }

  std::string edited = Spliced(source, {0, source.size()}, std::move(splices));
  if (const auto parsed = ParseDdlSyntax(edited); !parsed) {
    return Fail(ErrorKind::kRefused,
                "the changed definition would be invalid: " + parsed.error().what);
  }
  return edited;
}

Result<std::string> AppendPartitionsDdl(std::string_view source,
                                        std::span<const Partition> partitions) {
  RC_ASSIGN(const DdlSyntax syntax, ParseDdlSyntax(source));
  std::string text = source[syntax.script_end - 1] == ';' ? "" : ";";
  for (const char c : '\n' + AddPartitionsDdl(syntax.table, partitions)) {
    if (c == '\n') {
      text += LineEndOf(source);
    } else {
      text += c;
    }
  }
  return Spliced(source, {0, source.size()}, {{{syntax.script_end, syntax.script_end}, text}});
}

}  // namespace recolumn
