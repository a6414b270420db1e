#include "schema/ddl_replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "schema/ddl_edit.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

using Names = std::vector<std::string>;

std::unexpected<Error> ChangedMeanwhile(std::string_view what) {
  return Fail(ErrorKind::kRefused, fmt::format("{} has been changed by someone else since", what),
              "undo that change in the file, and try again");
}

// One text's column list, by name.
class Columns {
 public:
  explicit Columns(const DdlSyntax& syntax) : syntax_(syntax) {
    for (const Field& column : syntax.listed.children) {
      positions_[column.name] = names_.size();
      names_.push_back(column.name);
    }
  }

  const Names& names() const { return names_; }
  bool Has(const std::string& name) const { return positions_.contains(name); }
  size_t PositionOf(const std::string& name) const { return positions_.at(name); }

  std::string TextOf(const std::string& name) const {
    return std::string(syntax_.columns.children[PositionOf(name)].whole.In(syntax_.source));
  }

  bool AgreesOn(const std::string& name, const Columns& other) const {
    if (!Has(name) || !other.Has(name)) return Has(name) == other.Has(name);
    return syntax_.listed.children[PositionOf(name)] ==
           other.syntax_.listed.children[other.PositionOf(name)];
  }

  /// The order of the columns that both others have too.
  Names SharedWith(const Columns& a, const Columns& b) const {
    Names shared = names_;
    std::erase_if(shared, [&](const auto& name) { return !a.Has(name) || !b.Has(name); });
    return shared;
  }

 private:
  const DdlSyntax& syntax_;
  Names names_;
  std::map<std::string, size_t> positions_;
};

// From old names to new: a column that goes is taken for renamed if one comes in the same place.
std::map<std::string, std::string> RenamesOf(const Columns& before, const Columns& after) {
  std::map<std::string, std::deque<std::string>> arrivals;  // By the lasting column before them.
  std::string anchor;
  for (const std::string& name : after.names()) {
    if (before.Has(name)) {
      anchor = name;
    } else {
      arrivals[anchor].push_back(name);
    }
  }
  std::map<std::string, std::string> renames;
  anchor.clear();
  for (const std::string& name : before.names()) {
    if (after.Has(name)) {
      anchor = name;
    } else if (auto& waiting = arrivals[anchor]; !waiting.empty()) {
      renames[name] = waiting.front();
      waiting.pop_front();
    }
  }
  return renames;
}

// `order`, with each name that only `other` has after the one that it follows there.
Names Woven(Names order, const Names& other) {
  const std::set<std::string> known(order.begin(), order.end());
  for (size_t i = 0; i < other.size(); ++i) {
    if (known.contains(other[i])) continue;
    order.insert(i == 0 ? order.begin() : std::ranges::find(order, other[i - 1]) + 1, other[i]);
  }
  return order;
}

std::vector<ListItem> ReplayedItems(const Columns& before, const Columns& after,
                                    const Columns& current, bool reorders) {
  const auto renames = RenamesOf(before, after);
  std::map<std::string, ListItem> items;
  Names own_order;
  for (const std::string& old_name : current.names()) {
    const bool is_edited = !before.AgreesOn(old_name, after);
    const std::string& name = renames.contains(old_name) ? renames.at(old_name) : old_name;
    if (is_edited && !after.Has(name)) continue;
    items[name] = {current.PositionOf(old_name), (is_edited ? after : current).TextOf(name)};
    own_order.push_back(name);
  }
  Names edited_order;
  for (const std::string& name : after.names()) {
    if (!before.Has(name)) items.emplace(name, ListItem{.text = after.TextOf(name)});
    if (items.contains(name)) edited_order.push_back(name);
  }
  std::vector<ListItem> list;
  for (const auto& name :
       reorders ? Woven(edited_order, own_order) : Woven(own_order, edited_order)) {
    list.push_back(items.at(name));
  }
  return list;
}

struct Versions {
  DdlSyntax before;
  DdlSyntax after;
  DdlSyntax current;
};

Result<Splice> ReplayColumns(const Versions& texts) {
  const Columns before(texts.before);
  const Columns after(texts.after);
  const Columns current(texts.current);
  const bool reorders = before.SharedWith(after, current) != after.SharedWith(before, current);
  // Empty if `current` has all that the edit concerns as in `state`.
  const auto difference_from = [&](const Columns& state) -> std::string {
    for (const Columns* list : {&before, &after}) {
      for (const std::string& name : list->names()) {
        if (before.AgreesOn(name, after) || current.AgreesOn(name, state)) continue;
        return "the column " + NameText(name);
      }
    }
    const Names order = current.SharedWith(before, after);
    const Columns& other = &state == &before ? after : before;
    return !reorders || order == state.SharedWith(other, current) ? "" : "the order of the columns";
  };
  if (difference_from(after).empty()) return Splice();
  if (const std::string what = difference_from(before); !what.empty())
    return ChangedMeanwhile(what);
  return RewriteFields(texts.current.source, texts.current.columns,
                       ReplayedItems(before, after, current, reorders));
}

Result<Splice> ReplayClause(const Versions& texts, NameClause DdlSyntax::* clause,
                            std::string_view title) {
  const auto text_in = [&](const DdlSyntax& syntax) {
    return (syntax.*clause).span.In(syntax.source);
  };
  const auto words_in = [&](const DdlSyntax& syntax) {
    Names words;
    for (auto cursor = SqlCursor::Open(text_in(syntax)); cursor && !cursor->AtEnd();) {
      words.push_back(cursor->Take().text);
    }
    return words;
  };
  const Names before = words_in(texts.before);
  const Names after = words_in(texts.after);
  const Names current = words_in(texts.current);
  if (before == after || current == after) return Splice();
  if (current != before) return ChangedMeanwhile(title);
  return Splice{(texts.current.*clause).span, std::string(text_in(texts.after))};
}

Result<std::vector<Splice>> ReplayStorage(const Versions& texts) {
  const auto serde_in = [](const DdlSyntax& syntax) {
    return Serde{syntax.table.format, syntax.table.dialect};
  };
  const auto is_in = [&](const DdlSyntax& syntax) {
    return serde_in(texts.current) == serde_in(syntax);
  };
  if (serde_in(texts.before) == serde_in(texts.after) || is_in(texts.after)) return {};
  if (!is_in(texts.before)) return ChangedMeanwhile("the format");
  std::string clauses;
  for (const TextSpan& span : texts.after.storage) clauses += span.In(texts.after.source);
  return RewriteStorage(texts.current, std::move(clauses));
}

Result<Splice> ReplayProperties(const Versions& texts) {
  const auto value_in = [](const DdlSyntax& syntax, const std::string& key) {
    const Parameters& parameters = syntax.table.parameters;
    return parameters.contains(key) ? std::optional(parameters.at(key)) : std::nullopt;
  };
  Parameters parameters = texts.current.table.parameters;
  for (const DdlSyntax* syntax : {&texts.before, &texts.after}) {
    for (const auto& [key, unused] : syntax->table.parameters) {
      const auto before = value_in(texts.before, key);
      const auto after = value_in(texts.after, key);
      const auto current = value_in(texts.current, key);
      if (before == after) continue;
      if (current != before && current != after && !IsColumnStatistic(key)) {
        return ChangedMeanwhile("the property " + key);
      }
      parameters.erase(key);
      if (after) parameters[key] = *after;
    }
  }
  return RewriteProperties(texts.current, parameters);
}

}  // namespace

Result<std::string> ReplayDdlEdit(std::string_view before, std::string_view after,
                                  std::string_view current) {
  if (current == before || current == after) return std::string(after);
  Versions texts;
  RC_ASSIGN(texts.before, ParseDdlSyntax(before));
  RC_ASSIGN(texts.after, ParseDdlSyntax(after));
  RC_ASSIGN(texts.current, ParseDdlSyntax(current));

  RC_ASSIGN(std::vector<Splice> splices, ReplayStorage(texts));
  RC_ASSIGN(splices.emplace_back(), ReplayColumns(texts));
  RC_ASSIGN(splices.emplace_back(), ReplayClause(texts, &DdlSyntax::buckets, "CLUSTERED BY"));
  RC_ASSIGN(splices.emplace_back(), ReplayClause(texts, &DdlSyntax::skew, "SKEWED BY"));
  RC_ASSIGN(splices.emplace_back(), ReplayProperties(texts));
  std::string replayed = Spliced(current, {0, current.size()}, std::move(splices));
  if (const auto parsed = ParseDdlSyntax(replayed); !parsed) {
    return Fail(ErrorKind::kRefused,
                "later edits of the definition do not fit with this one: " + parsed.error().what,
                "undo them in the file, and try again");
  }
  return replayed;
}

}  // namespace recolumn
