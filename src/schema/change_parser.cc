#include "schema/change_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "schema/type_syntax.h"

namespace recolumn {
namespace {

constexpr const char* kExample =
    "a change is one quoted argument, such as \"ALTER COLUMN price TYPE decimal(12,2)\"";

class ChangeParser {
 public:
  ChangeParser(SqlCursor& cursor, std::vector<ChangeRequest>& requests, std::string& table)
      : cursor_(cursor), requests_(requests), table_(table) {}

  Status ParseStatements() {
    do {
      RC_TRY(ParseStatement());
      if (!cursor_.AtEnd() && !cursor_.Sees(";")) {
        return cursor_.Expected("the end of the change");
      }
      while (cursor_.Accept(";")) {
      }
    } while (!cursor_.AtEnd());
    return {};
  }

 private:
  Status ParseStatement() {
    if (cursor_.AcceptAll({"ALTER", "TABLE"})) RC_TRY(ParseTableName());
    do {
      RC_TRY(ParseAction());
      // Partitions always follow the table, whichever of the two is said.
      if (!cursor_.Accept("CASCADE")) cursor_.Accept("RESTRICT");
    } while (cursor_.Accept(","));
    return {};
  }

  Status ParseTableName() {
    cursor_.AcceptAll({"IF", "EXISTS"});
    const size_t begin = cursor_.offset();
    RC_ASSIGN(const FieldPath name, cursor_.DottedName("a table name"));
    if (!table_.empty() && !EqualsIgnoringCase(table_, name.back())) {
      return cursor_.FailAtOffset(
          begin, fmt::format("the changes name two tables, {} and {}", table_, name.back()),
          "alter one table at a time");
    }
    table_ = name.back();
    return {};
  }

  Status ParseAction() {
    const auto sees_partition = [&](size_t ahead) {
      return cursor_.Sees("PARTITION", ahead) && cursor_.Sees("(", ahead + 1);
    };
    if (sees_partition(0) || sees_partition(1) || sees_partition(3) || sees_partition(4)) {
      return cursor_.FailAtOffset(cursor_.offset(), "alter changes columns, not partitions",
                                  "leave out PARTITION (...): a change reaches every partition");
    }
    if (cursor_.Accept("ADD")) return ParseAdd();
    if (cursor_.Accept("DROP")) return ParseDrop();
    if (cursor_.Accept("RENAME")) return ParseRename();
    if (cursor_.Accept("REPLACE")) return ParseReplace();
    const bool is_change = cursor_.Accept("CHANGE");
    if (!is_change && !cursor_.Accept("ALTER")) {
      return cursor_.Expected("ALTER, CHANGE, RENAME, ADD, DROP or REPLACE", kExample);
    }
    AcceptColumnWord();
    return ParseList([&] { return is_change ? ParseChange() : ParseAlter(); });
  }

  void AcceptColumnWord() {
    if (!cursor_.Accept("COLUMN")) cursor_.Accept("COLUMNS");
  }

  // Without parentheses, a comma may also lead to the next action.
  template <typename ParseItem>
  Status ParseList(ParseItem parse_item) {
    const bool bracketed = cursor_.Accept("(");
    do {
      RC_TRY(parse_item());
    } while ((bracketed || !(cursor_.Sees("COLUMN", 2) || cursor_.Sees("COLUMNS", 2))) &&
             cursor_.Accept(","));
    return bracketed ? cursor_.Expect(")") : Status();
  }

  Result<ChangeRequest*> Begin(ChangeRequest::Kind kind) {
    RC_ASSIGN(FieldPath path, cursor_.DottedName("a column name"));
    return &requests_.emplace_back(kind, std::move(path));
  }

  Status ParseAdd() {
    AcceptColumnWord();
    const bool is_conditional = cursor_.AcceptAll({"IF", "NOT", "EXISTS"});
    return ParseList([&]() -> Status {
      RC_ASSIGN(ChangeRequest * request, Begin(ChangeRequest::Kind::kAdd));
      request->is_conditional = is_conditional;
      RC_TRY(ParseTargetType(*request));
      return ParseCommentAndPlace(*request);
    });
  }

  Status ParseDrop() {
    AcceptColumnWord();
    const bool is_conditional = cursor_.AcceptAll({"IF", "EXISTS"});
    return ParseList([&]() -> Status {
      RC_ASSIGN(ChangeRequest * request, Begin(ChangeRequest::Kind::kDrop));
      request->is_conditional = is_conditional;
      return {};
    });
  }

  Status ParseRename() {
    if (cursor_.Sees("TO")) return cursor_.Expected("COLUMN", "alter does not rename tables");
    AcceptColumnWord();
    RC_ASSIGN(ChangeRequest * request, Begin(ChangeRequest::Kind::kAlter));
    RC_TRY(cursor_.Expect("TO"));
    RC_ASSIGN(request->new_name, ParseSibling(request->path, "the new name"));
    return {};
  }

  Status ParseReplace() {
    AcceptColumnWord();
    std::vector<Field> columns;
    std::set<std::string> names;
    RC_TRY(ParseList([&]() -> Status {
      FieldSyntax syntax;
      RC_ASSIGN(Field column, ReadField(cursor_, TypeUse::kTarget, syntax));
      if (!names.insert(LowerCase(column.name)).second) {
        return cursor_.FailAtOffset(syntax.name.begin,
                                    fmt::format("two columns are named \"{}\"", column.name));
      }
      columns.push_back(std::move(column));
      return {};
    }));
    requests_.push_back(
        {.kind = ChangeRequest::Kind::kReplace, .type = Type::Struct(std::move(columns))});
    return {};
  }

  Status ParseAlter() {
    RC_ASSIGN(ChangeRequest * request, Begin(ChangeRequest::Kind::kAlter));
    if (cursor_.Accept("TYPE") || cursor_.AcceptAll({"SET", "DATA", "TYPE"})) {
      RC_TRY(ParseTargetType(*request));
    } else if (!cursor_.Sees("COMMENT") && !cursor_.Sees("FIRST") && !cursor_.Sees("AFTER")) {
      return cursor_.Expected("TYPE, COMMENT, FIRST or AFTER", kExample);
    }
    return ParseCommentAndPlace(*request);
  }

  // Hive's "CHANGE old new type", and Spark's use of CHANGE for ALTER.
  Status ParseChange() {
    RC_ASSIGN(ChangeRequest * request, Begin(ChangeRequest::Kind::kAlter));
    if (cursor_.Sees("TYPE") && !EqualsIgnoringCase(request->path.back(), "type")) {
      return cursor_.FailAtOffset(
          cursor_.offset(), "Hive reads this as a rename to \"type\", and Spark as a retype",
          fmt::format("to retype, write ALTER COLUMN {} TYPE ...; to rename, write `type`",
                      PathText(request->path)));
    }
    const bool is_sparks =
        cursor_.Sees("COMMENT") || cursor_.Sees("FIRST") || cursor_.Sees("AFTER");
    if (!is_sparks || IsTypeName(cursor_.Peek(1))) {
      const bool ends = cursor_.Peek(1).kind != SqlToken::Kind::kWord && !cursor_.Sees(".", 1);
      if (ends && IsTypeName(cursor_.Peek())) {
        return cursor_.Expected("the new name before the type", kExample);
      }
      RC_ASSIGN(request->new_name, ParseSibling(request->path, "the new name"));
      RC_TRY(ParseTargetType(*request));
    }
    return ParseCommentAndPlace(*request);
  }

  // A name in the same struct as `path`, with or without the path to that struct.
  Result<std::string> ParseSibling(const FieldPath& path, std::string_view what) {
    const size_t begin = cursor_.offset();
    RC_ASSIGN(const FieldPath name, cursor_.DottedName(what));
    if (name.size() == 1 || std::equal(name.begin(), name.end() - 1, path.begin(), path.end() - 1,
                                       EqualsIgnoringCase)) {
      return name.back();
    }
    return cursor_.FailAtOffset(begin, "a field cannot move to another struct",
                                "put a name that holds a dot in backticks");
  }

  Status ParseTargetType(ChangeRequest& request) {
    FieldSyntax syntax;
    RC_ASSIGN(request.type, ReadType(cursor_, TypeUse::kTarget, syntax));
    if (cursor_.Sees("NOT") || cursor_.Sees("DEFAULT")) {
      return cursor_.FailAtOffset(cursor_.offset(), "alter sets no constraints or defaults",
                                  "leave that clause out");
    }
    return {};
  }

  Status ParseCommentAndPlace(ChangeRequest& request) {
    while (true) {
      if (!request.comment && cursor_.Accept("COMMENT")) {
        RC_ASSIGN(request.comment, cursor_.Quoted("the comment"));
      } else if (!request.after && cursor_.Accept("FIRST")) {
        request.after = "";
      } else if (!request.after && cursor_.Accept("AFTER")) {
        RC_ASSIGN(request.after, ParseSibling(request.path, "a column name"));
      } else {
        return {};
      }
    }
  }

  SqlCursor& cursor_;
  std::vector<ChangeRequest>& requests_;
  std::string& table_;  // The one that earlier statements named.
};

}  // namespace

Result<std::vector<ChangeRequest>> ParseChanges(std::span<const std::string> changes) {
  constexpr size_t kLongestShown = 80;
  std::vector<ChangeRequest> requests;
  std::string table;
  for (const std::string& change : changes) {
    Status parsed = SqlCursor::Open(change).and_then(
        [&](SqlCursor cursor) { return ChangeParser(cursor, requests, table).ParseStatements(); });
    if (parsed) continue;
    Error error = std::move(parsed).error();
    error.kind = ErrorKind::kUsage;
    // A single word is what the shell leaves of a change without quotes.
    if (changes.size() > 1 && !change.contains(' ')) error.next = kExample;
    error.where = fmt::format("\"{}{}\", {}", change.substr(0, kLongestShown),
                              change.size() > kLongestShown ? "..." : "", error.where);
    return std::unexpected(std::move(error));
  }
  return requests;
}

}  // namespace recolumn
