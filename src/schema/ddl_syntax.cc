#include "schema/ddl_syntax.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "schema/partition_path.h"
#include "schema/table_parameters.h"

namespace recolumn {
namespace {

bool HasUtf8Names(const Field& field) {
  const std::vector<uint8_t> bytes(std::from_range, field.name);
  return utf8proc_decompose(bytes.data(), std::ssize(bytes), nullptr, 0, UTF8PROC_STABLE) >= 0 &&
         std::ranges::all_of(field.type.children, HasUtf8Names);
}

class DdlParser {
 public:
  DdlParser(SqlCursor& cursor, DdlSyntax& syntax)
      : cursor_(cursor), syntax_(syntax), table_(syntax.table) {}

  Status ParseScript() {
    RC_TRY(SkipPreamble());
    RC_TRY(ParseCreate());
    while (true) {
      while (cursor_.Accept(";")) {
      }
      syntax_.script_end = LastEnd();
      if (SeesEndOfOutput()) return {};
      if (cursor_.AcceptAll({"MSCK", "REPAIR", "TABLE"})) {
        RC_TRY(cursor_.DottedName("a table name"));
      } else if (cursor_.AcceptAll({"ALTER", "TABLE"})) {
        RC_TRY(ParseAlterTable());
      } else {
        return cursor_.Expected("the end of the file", "keep one table to a file");
      }
    }
  }

 private:
  size_t LastEnd() const { return cursor_.Since(0).end; }

  // What Hive's shells print above a result, and what scripts do before they create a table.
  Status SkipPreamble() {
    while (cursor_.Accept("OK") || cursor_.Accept("createtab_stmt")) {
    }
    while (cursor_.Accept("USE") || cursor_.Accept("SET") || cursor_.AcceptAll({"DROP", "TABLE"}) ||
           cursor_.AcceptAll({"CREATE", "DATABASE"}) || cursor_.AcceptAll({"CREATE", "SCHEMA"})) {
      while (!cursor_.AtEnd() && !cursor_.Sees(";") && !cursor_.Sees("CREATE")) cursor_.Take();
      RC_TRY(cursor_.Expect(";"));
    }
    return {};
  }

  bool SeesEndOfOutput() const {
    return cursor_.AtEnd() || cursor_.Sees("selected", 2) ||
           (cursor_.Sees("Time") && cursor_.Sees("taken", 1));
  }

  Status ParseCreate() {
    if (!cursor_.Accept("CREATE")) return cursor_.Expected("CREATE TABLE");
    cursor_.AcceptAll({"OR", "REPLACE"});
    if (cursor_.Accept("TRANSACTIONAL")) table_.parameters["transactional"] = "true";
    if (!cursor_.Accept("EXTERNAL")) cursor_.Accept("MANAGED");
    RC_TRY(cursor_.Expect("TABLE"));
    cursor_.AcceptAll({"IF", "NOT", "EXISTS"});
    RC_TRY(ParseTableName(table_));
    RC_TRY(ParseColumns());
    syntax_.buckets.span = syntax_.skew.span = {LastEnd(), LastEnd()};
    while (!cursor_.Sees(";") && !SeesEndOfOutput()) RC_TRY(ParseClause());
    if (syntax_.properties.span.empty()) syntax_.properties.span = {LastEnd(), LastEnd()};

    if (syntax_.storage.empty()) syntax_.storage = {{syntax_.skew.span.end, syntax_.skew.span.end}};
    syntax_.has_stand_in_columns = AreStandInColumns(table_);
    AdoptDialect(table_, serde_class_);
    return AdoptSparkParameters(table_);
  }

  Status ParseTableName(TableDefinition& table) {
    RC_ASSIGN(const auto parts, cursor_.DottedName("a table name"));
    // Hive prints `db.name` within one pair of backticks.
    const std::string name = Join(std::span(parts).last(std::min<size_t>(parts.size(), 2)), ".");
    const size_t dot = name.rfind('.');
    table.name = name.substr(dot + 1);
    if (dot != std::string::npos) table.database = name.substr(0, dot);
    return {};
  }

  template <typename ParseItem>
  Result<TextSpan> ParseList(ParseItem parse_item) {
    const size_t begin = cursor_.Peek().span.end;
    RC_TRY(cursor_.Expect("("));
    do {
      RC_TRY(parse_item());
    } while (cursor_.Accept(","));
    const size_t end = cursor_.offset();
    if (!cursor_.Accept(")")) return cursor_.Expected("\",\" or \")\"");
    return TextSpan{begin, end};
  }

  Result<Field> ParseNewColumn(FieldSyntax& syntax) {
    RC_ASSIGN(Field column, ReadField(cursor_, TypeUse::kDeclared, syntax));
    RC_TRY(ReadColumnConstraints(cursor_, column, syntax, syntax_.constraints));
    if (!HasUtf8Names(column)) {
      return cursor_.FailAtOffset(syntax.name.begin, "this column has a name that is not UTF-8",
                                  "save it as UTF-8, as data files spell their names");
    }
    if (names_.insert(LowerCase(column.name)).second) return column;
    return cursor_.FailAtOffset(syntax.name.begin,
                                fmt::format("two columns are named \"{}\"", column.name));
  }

  Status ParseColumns() {
    std::optional<size_t> columns_end;  // The comma before the table's constraints.
    const auto parse_column = [&]() -> Status {
      if (columns_end || (!names_.empty() && SeesTableConstraint(cursor_))) {
        if (!columns_end) columns_end = LastEnd() - 1;
        return ReadTableConstraint(cursor_, syntax_.constraints);
      }
      RC_ASSIGN(Field column, ParseNewColumn(syntax_.columns.children.emplace_back()));
      syntax_.listed.children.push_back(std::move(column));
      return {};
    };
    RC_ASSIGN(syntax_.columns.inside, ParseList(parse_column));
    if (columns_end) syntax_.columns.inside.end = *columns_end;
    table_.columns = syntax_.listed;
    return {};
  }

  Status ParseClause() {
    const size_t begin = LastEnd();
    if (cursor_.Accept("COMMENT")) {
      RC_TRY(cursor_.Quoted("the comment"));
    } else if (cursor_.AcceptAll({"PARTITIONED", "BY"})) {
      cursor_.Accept("SPEC");
      RC_TRY(ParseList([&] { return ParsePartitionKey(); }));
    } else if (cursor_.AcceptAll({"CLUSTERED", "BY"})) {
      RC_TRY(ParseBuckets());
      syntax_.buckets.span = cursor_.Since(begin);
    } else if (cursor_.AcceptAll({"SKEWED", "BY"})) {
      RC_TRY(ParseSkew());
      syntax_.skew.span = cursor_.Since(begin);
    } else {
      return ParseStorageClause(begin);
    }
    if (syntax_.skew.items.empty()) {
      syntax_.skew.span = {LastEnd(), LastEnd()};
      if (syntax_.buckets.items.empty()) syntax_.buckets.span = syntax_.skew.span;
    }
    return {};
  }

  Status ParseStorageClause(size_t begin) {
    if (cursor_.Accept("USING")) {
      RC_ASSIGN(const auto provider, cursor_.DottedName("a data source"));
      table_.provider = Join(provider, ".");
      syntax_.storage.push_back(cursor_.Since(begin));
    } else if (cursor_.Accept("OPTIONS")) {
      RC_TRY(ParseProperties(table_.serde_parameters));
    } else if (cursor_.AcceptAll({"WITH", "SERDEPROPERTIES"})) {
      RC_TRY(ParseProperties(table_.serde_parameters));
      syntax_.storage.push_back(cursor_.Since(begin));
    } else if (syntax_.properties.span.empty() && cursor_.Accept("TBLPROPERTIES")) {
      RC_ASSIGN(syntax_.properties, ParseProperties(table_.parameters));
      syntax_.properties.span = cursor_.Since(begin);
    } else if (cursor_.Sees("LOCATION") && !table_.location.empty()) {
      return cursor_.FailAtOffset(cursor_.offset(), "LOCATION is given twice");
    } else if (cursor_.Accept("LOCATION")) {
      RC_ASSIGN(table_.location, cursor_.Quoted("a location"));
    } else if (cursor_.AcceptAll({"ROW", "FORMAT"})) {
      RC_TRY(ParseRowFormat());
      syntax_.storage.push_back(cursor_.Since(begin));
    } else if (cursor_.Accept("STORED")) {
      RC_TRY(ParseStored());
      syntax_.storage.push_back(cursor_.Since(begin));
    } else if (cursor_.AcceptAll({"CLUSTER", "BY"})) {
      return SkipBrackets();
    } else if (cursor_.AcceptAll({"DEFAULT", "COLLATION"})) {
      RC_TRY(cursor_.Name("a collation"));
    } else {
      return cursor_.Expected("a clause such as PARTITIONED BY, STORED AS or LOCATION");
    }
    return {};
  }

  Status ParsePartitionKey() {
    if (cursor_.Sees("(", 1)) {  // Iceberg's day(ts) and the like.
      cursor_.Take();
      return SkipBrackets();
    }
    if (!cursor_.Sees(",", 1) && !cursor_.Sees(")", 1)) {
      FieldSyntax syntax;
      RC_ASSIGN(table_.partition_keys.emplace_back(), ParseNewColumn(syntax));
      return {};
    }
    RC_ASSIGN(const size_t index, ParseKnownColumn());
    auto& columns = table_.columns.children;
    table_.partition_keys.push_back(std::move(columns[index]));
    columns.erase(columns.begin() + index);
    return {};
  }

  Result<size_t> ParseKnownColumn() {
    const size_t begin = cursor_.offset();
    RC_ASSIGN(const std::string name, cursor_.Name("a column name"));
    if (const auto index = FindChild(table_.columns, name)) return *index;
    return cursor_.FailAtOffset(begin, fmt::format("the column list has no \"{}\"", name));
  }

  Status ParseListedName(NameClause& clause) {
    clause.items.push_back({cursor_.Peek().text, cursor_.Peek().span, cursor_.Peek().span.end});
    RC_TRY(ParseKnownColumn());
    return {};
  }

  Status ParseSortColumn() {
    RC_TRY(ParseListedName(syntax_.sorting));
    const bool ascending = cursor_.Accept("ASC") || !cursor_.Accept("DESC");
    if (!cursor_.AcceptAll({"NULLS", "FIRST"})) cursor_.AcceptAll({"NULLS", "LAST"});
    syntax_.sorting.items.back().end = LastEnd();
    table_.sort_columns.push_back({syntax_.sorting.items.back().name, ascending});
    return {};
  }

  Status ParseBuckets() {
    RC_TRY(ParseList([&] { return ParseListedName(syntax_.buckets); }));
    for (const auto& item : syntax_.buckets.items) table_.bucket_columns.push_back(item.name);
    const size_t begin = LastEnd();
    if (cursor_.AcceptAll({"SORTED", "BY"})) {
      RC_TRY(ParseList([&] { return ParseSortColumn(); }));
    }
    syntax_.sorting.span = cursor_.Since(begin);
    RC_TRY(cursor_.Expect("INTO"));
    RC_ASSIGN(table_.bucket_count, cursor_.Number("the number of buckets"));
    return cursor_.Expect("BUCKETS");
  }

  Status ParseSkew() {
    RC_TRY(ParseList([&] { return ParseListedName(syntax_.skew); }));
    RC_TRY(cursor_.Expect("ON"));
    RC_TRY(SkipBrackets());
    syntax_.skew_has_folders = cursor_.AcceptAll({"STORED", "AS", "DIRECTORIES"});
    return {};
  }

  Status SkipBrackets() {
    RC_TRY(cursor_.Expect("("));
    for (int open = 1; open > 0; cursor_.Take()) {
      if (cursor_.AtEnd()) return cursor_.Expect(")");
      if (cursor_.Sees("(")) ++open;
      if (cursor_.Sees(")")) --open;
    }
    return {};
  }

  Status ParseRowFormat() {
    if (cursor_.Accept("SERDE")) {
      RC_ASSIGN(serde_class_, cursor_.Quoted("a SerDe's class"));
      table_.format = FormatNamed(serde_class_);
      return {};
    }
    RC_TRY(cursor_.Expect("DELIMITED"));
    table_.format = FileFormat::kText;
    while (const char* key = AcceptDelimiter()) {
      RC_ASSIGN(table_.serde_parameters[key], cursor_.Quoted("a delimiter"));
    }
    return {};
  }

  // The SerDe's property that the words stand for. Null if they are none of those.
  const char* AcceptDelimiter() {
    if (cursor_.AcceptAll({"FIELDS", "TERMINATED", "BY"})) return "field.delim";
    if (cursor_.AcceptAll({"ESCAPED", "BY"})) return "escape.delim";
    if (cursor_.AcceptAll({"COLLECTION", "ITEMS", "TERMINATED", "BY"})) return "collection.delim";
    if (cursor_.AcceptAll({"MAP", "KEYS", "TERMINATED", "BY"})) return "mapkey.delim";
    if (cursor_.AcceptAll({"LINES", "TERMINATED", "BY"})) return "line.delim";
    return cursor_.AcceptAll({"NULL", "DEFINED", "AS"}) ? "serialization.null.format" : nullptr;
  }

  Status ParseStored() {
    if (cursor_.Accept("BY")) {
      RC_ASSIGN(table_.reader_class, ParseText("a storage handler"));
      table_.format = FileFormat::kOther;
      return {};
    }
    RC_TRY(cursor_.Expect("AS"));
    if (!cursor_.Accept("INPUTFORMAT")) {
      if (cursor_.Sees("LOCATION")) return cursor_.Expected("a file format");
      RC_ASSIGN(const std::string format, cursor_.Name("a file format"));
      table_.format = FormatNamed(format);
      if (EqualsIgnoringCase(format, "JSONFILE")) serde_class_ = kNewerJsonClass;
      return {};
    }
    RC_ASSIGN(const std::string input, cursor_.Quoted("an input format's class"));
    table_.format = FormatNamed(input);
    if (table_.reader_class.empty()) table_.reader_class = input;
    RC_TRY(cursor_.Expect("OUTPUTFORMAT"));
    RC_TRY(cursor_.Quoted("an output format's class"));
    return {};
  }

  // In quotes, or bare like spark.sql.key, true and -0.5.
  Result<std::string> ParseText(std::string_view what) {
    if (cursor_.Peek().kind == SqlToken::Kind::kQuoted) return cursor_.Take().text;
    const std::string sign = cursor_.Accept("-") ? "-" : "";
    RC_ASSIGN(const auto parts, cursor_.DottedName(what));
    return sign + Join(parts, ".");
  }

  Result<PropertyClause> ParseProperties(Parameters& parameters) {
    PropertyClause clause{.inside = {cursor_.Peek().span.end, cursor_.Peek(1).span.begin}};
    if (cursor_.AcceptAll({"(", ")"})) return clause;
    RC_TRY(ParseList([&]() -> Status {
      const size_t begin = cursor_.offset();
      RC_ASSIGN(const std::string key, ParseText("a property's name"));
      cursor_.Accept("=");
      const size_t value_begin = cursor_.offset();
      RC_ASSIGN(parameters[key], ParseText("the property's value"));
      clause.items.push_back({key, cursor_.Since(begin), cursor_.Since(value_begin)});
      clause.inside.end = cursor_.offset();
      return {};
    }));
    return clause;
  }

  Status ParseAlterTable() {
    const size_t begin = cursor_.offset();
    TableDefinition altered;
    RC_TRY(ParseTableName(altered));
    if (!EqualsIgnoringCase(altered.name, table_.name)) {
      return cursor_.FailAtOffset(begin, "this statement is about another table",
                                  "keep one table to a file");
    }
    if (cursor_.AcceptAll({"RECOVER", "PARTITIONS"})) return {};
    if (cursor_.Sees("CONSTRAINT", 1) && cursor_.Accept("ADD")) {
      return ReadTableConstraint(cursor_, syntax_.constraints);
    }
    if (!cursor_.Accept("ADD") || !(cursor_.Sees("IF") || cursor_.Sees("PARTITION"))) {
      return cursor_.Expected("ADD PARTITION", "the CREATE TABLE must show the table as it is now");
    }
    cursor_.AcceptAll({"IF", "NOT", "EXISTS"});
    do {
      RC_TRY(ParsePartition());
      cursor_.Accept(",");
    } while (cursor_.Sees("PARTITION"));
    return {};
  }

  Status ParsePartition() {
    const size_t begin = cursor_.offset();
    RC_TRY(cursor_.Expect("PARTITION"));
    Parameters values;
    const auto parse_value = [&]() -> Status {
      RC_ASSIGN(const std::string key, cursor_.Name("a partition key"));
      RC_TRY(cursor_.Expect("="));
      cursor_.Accept("DATE");
      RC_ASSIGN(values[LowerCase(key)], ParseText("a value"));
      return {};
    };
    RC_TRY(ParseList(parse_value));
    Partition partition;
    for (const Field& key : table_.partition_keys) {
      const auto value = values.extract(LowerCase(key.name));
      if (!value) return cursor_.FailAtOffset(begin, "this partition has no value for " + key.name);
      partition.values.emplace_back(value.mapped());
      if (value.mapped() == kDefaultPartition) partition.values.back().reset();
    }
    if (!values.empty()) {
      return cursor_.FailAtOffset(begin, values.begin()->first + " is not a partition key");
    }
    if (!cursor_.Accept("LOCATION")) return {};
    RC_ASSIGN(partition.location, cursor_.Quoted("a location"));
    table_.partitions.push_back(std::move(partition));
    return {};
  }

  SqlCursor& cursor_;
  DdlSyntax& syntax_;
  TableDefinition& table_;
  std::string serde_class_;
  std::set<std::string> names_;  // Of columns and keys, in lower case.
};

}  // namespace

Result<DdlSyntax> ParseDdlSyntax(std::string_view source) {
  if (source.contains('\0')) {
    return Fail(ErrorKind::kBadInput, "the definition is not UTF-8 text: it holds zero bytes",
                "if it is UTF-16, save it as UTF-8");
  }
  RC_ASSIGN(SqlCursor cursor, SqlCursor::Open(source));
  DdlSyntax syntax{.source = source};
  RC_TRY(DdlParser(cursor, syntax).ParseScript());
  return syntax;
}

}  // namespace recolumn
