#include "schema/ddl.h"

#include <random>

#include "schema/ddl_edit.h"
#include "schema/ddl_replay.h"
#include "schema/table_parameters.h"
#include "schema/texts.h"

namespace recolumn::texts {
namespace {

using testing::HasSubstr;
using Changes = std::vector<std::string>;

std::string Summary(const std::string& text) {
  const auto table = ParseTableDdl(text);
  if (!table) return ErrorText(table.error());
  return FieldsText(table->columns) + " by " + FieldsText(Type::Struct(table->partition_keys)) +
         " as " + FormatName(table->format) + " at " + table->location;
}

std::string Edited(const std::string& text, const Changes& changes) {
  const Type columns = ParseTableDdl(text).value().columns;
  const auto edited = EditDdl(text, ResolveChanges(changes, {columns, columns}).value().edits);
  return edited ? *edited : ErrorText(edited.error());
}

TEST(Ddl, AsPeopleTypeIt) {
  for (const char* text : {
           "create table t(a int,b string)partitioned by(p date)stored as orc location'x'",
           "CREATE TABLE IF NOT EXISTS c.d.t (a INT NOT NULL, p DATE, b STRING) USING ORC\r\n"
           "PARTITIONED BY (p) OPTIONS (path \"x\");;",
           "\xEF\xBB\xBF/* (; */ CREATE EXTERNAL TABLE \"t\" ( -- it's\n\t\"a\" integer\n"
           ", b varchar) LOCATION 'x' STORED AS ORCFILE PARTITIONED BY (p date);\n"
           "MSCK REPAIR TABLE t;",
           "USE d; DROP TABLE IF EXISTS t; CREATE TABLE t (a int, b string) PARTITIONED BY (p date)"
           " STORED AS ORC LOCATION 'x'",
           "CREATE TABLE t (a int DEFAULT 0, b string DEFAULT concat('a', ',') COMMENT 'b',"
           " PRIMARY KEY (a) DISABLE NOVALIDATE) PARTITIONED BY (p date) STORED AS ORC LOCATION "
           "'x'",
       }) {
    EXPECT_EQ(Summary(text), "a:int,b:string by p:date as orc at x") << text;
  }
}

TEST(Ddl, ErrorsShowLineAndColumn) {
  EXPECT_THAT(Summary("CREATE TABLE t (\r\n  価 int\r\n  b int)"), HasSubstr("line 3, column 3:"));
  EXPECT_THAT(Summary("CREATE TABLE t (価 strng)"), HasSubstr("line 1, column 19:"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int,\n A int)"), HasSubstr("line 2, column 2: two col"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int)\nLOCATION 'x"), HasSubstr("line 2, column 10:"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int);\nCREATE TABLE u (a int)"), HasSubstr("one table"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int); ALTER TABLE t ADD COLUMNS (b int)"),
              HasSubstr("as it is now"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int) LOCATION 'x' LOCATION 'y'"), HasSubstr("twice"));
  EXPECT_THAT(Summary("CREATE TABLE t (a int) PARTITIONED BY (p int);"
                      "ALTER TABLE u ADD PARTITION (p=1) LOCATION 'y'"),
              HasSubstr("another table"));
}

TEST(Ddl, AnyTextSurvivesAsALiteral) {
  TableDefinition table{
      .name = "t", .location = "/a'b\\c;${d}\n\x7F価", .columns = Columns("a:int")};
  table.columns.children[0].comment = "\\' -- /*";
  EXPECT_TRUE(ParseTableDdl(TableDdl(table)).value() == table) << TableDdl(table);
}

TEST(DdlEdit, CommentsGoWithTheirColumns) {
  const std::string text =
      "create table t (\n"
      "  -- Keys\n"
      "  a INT, -- first\n"
      "  -- Money\n"
      "  b DECIMAL(10, 3) COMMENT 'net', -- second\n"
      "  c STRUCT<x: INT /* mm */, y: INT> -- third\n"
      ") -- end";
  EXPECT_EQ(Edited(text, {"ALTER c FIRST", "DROP a", "RENAME c.y TO end",
                          "CHANGE b p decimal(10,4)", "ADD n int COMMENT 'it\\'s'"}),
            "create table t (\n"
            "  c STRUCT<x: INT /* mm */, `end`: INT>, -- third\n"
            "  -- Keys\n"
            "  -- Money\n"
            "  p decimal(10,4) COMMENT 'net', -- second\n"
            "  n int COMMENT 'it\\'s'\n"
            ") -- end");
}

TEST(DdlEdit, ClausesFollowTheColumns) {
  const std::string text =
      "CREATE TABLE t (a int, b int, c int) CLUSTERED BY (A) SORTED BY (b DESC, c) INTO 4 BUCKETS"
      " TBLPROPERTIES ('COLUMN_STATS_ACCURATE'='true', 'orc.bloom.filter.columns'='a,c')";
  EXPECT_EQ(Edited(text, {"RENAME a TO k", "DROP c"}),
            "CREATE TABLE t (k int, b int) CLUSTERED BY (k) SORTED BY (b DESC) INTO 4 BUCKETS"
            " TBLPROPERTIES ('orc.bloom.filter.columns'='k')");
}

TEST(DdlEdit, ConstraintsStayOrStopTheEdit) {
  const std::string text =
      "CREATE TABLE t (a int, b int DEFAULT 0, c int, CONSTRAINT k PRIMARY KEY (a) DISABLE)";
  EXPECT_EQ(Edited(text, {"DROP c", "ADD d int", "RENAME b TO e"}),
            "CREATE TABLE t (a int, e int DEFAULT 0, d int, CONSTRAINT k PRIMARY KEY (a) DISABLE)");
  EXPECT_THAT(Edited(text, {"RENAME a TO z"}), HasSubstr("constraint"));
  EXPECT_THAT(Edited(text, {"ALTER b TYPE date"}), HasSubstr("constraint"));
}

TEST(DdlEdit, SparksSchemaIsKeptInStepInParts) {
  const std::string text =
      R"(CREATE TABLE t (col array<string>) TBLPROPERTIES ('spark.sql.sources.provider'='parquet',
         'spark.sql.sources.schema.numParts'='2',
         'spark.sql.sources.schema.part.0'='{\"type\":\"struct\",\"fields\":[{\"name\":\"Id\",',
         'spark.sql.sources.schema.part.1'='\"type\":\"long\",\"nullable\":true,\"metadata\":{}}]}'))";
  const std::string edited = Edited(text, {"ADD Tax decimal(9,2)"});
  EXPECT_THAT(edited, HasSubstr("(col array<string>)"));
  EXPECT_EQ(FieldsText(ParseTableDdl(edited).value().columns), "Id:bigint,Tax:decimal(9,2)");
}

TEST(DdlEdit, WhatACatalogCannotHoldIsRefused) {
  const std::string text = "CREATE TABLE t (s struct<a:int>)";
  EXPECT_THAT(Edited(text, {"RENAME s.a TO `a/b`"}), HasSubstr("cannot parse the field name"));
  EXPECT_THAT(Edited(text, {"ALTER s COMMENT '" + std::string(256, 'x') + "'"}),
              HasSubstr("at most 255"));
}

TEST(DdlEdit, GivesTheResolvedColumnsInAnyLayout) {
  const Changes gaps = {"", " ", "\n  ", "\r\n\t", " -- x, y\n", "/* , */", "\n-- it's\n\n"};
  const Changes changes = {"DROP a",    "ALTER c FIRST",      "ADD n int FIRST", "ADD m int",
                           "DROP c",    "ALTER b.y FIRST",    "ADD b.z int",     "RENAME b.x TO w",
                           "ADD k int", "ALTER b COMMENT 'q'"};
  std::mt19937 random(3);
  for (int i = 0; i < 500; ++i) {
    std::string text = "CREATE TABLE t";
    for (const char* part : {"(", "a int", ",", "b struct<", "x:int", ",", "y:int", ">", ",",
                             "c date", ")", " LOCATION 'x'"}) {
      text += gaps[random() % gaps.size()] + part;
    }
    Changes chosen;
    std::ranges::sample(changes, std::back_inserter(chosen), 3, random);
    const Type columns = ParseTableDdl(text).value().columns;
    const std::string edited = Edited(text, chosen);
    const auto parsed = ParseTableDdl(edited);
    ASSERT_TRUE(parsed) << text << "\n" << edited;
    EXPECT_TRUE(parsed->columns == ResolveChanges(chosen, {columns, columns}).value().schema)
        << text << "\n"
        << edited;
  }
}

TEST(DdlReplay, KeepsOtherPeoplesEditsOrRefuses) {
  const std::string before = "CREATE TABLE t (a int, b int)";
  const std::string after = "CREATE TABLE t (z bigint, b int)";
  EXPECT_EQ(ReplayDdlEdit(after, before, "-- New\nCREATE TABLE t (z bigint, b date, c int)"),
            "-- New\nCREATE TABLE t (a int, b date, c int)");
  EXPECT_EQ(ReplayDdlEdit(before, after, after + " -- Done"), after + " -- Done");
  EXPECT_THAT(ReplayDdlEdit(after, before, "CREATE TABLE t (z string, b int)").error().what,
              HasSubstr("the column z has been changed"));
}

TEST(Ddl, AJoinedColumnIsNoLongerSortedUnderAnyName) {
  const std::string table =
      "CREATE TABLE t (k int, a int, b int) CLUSTERED BY (k) SORTED BY (b) INTO 2 BUCKETS";
  EXPECT_THAT(Edited(table, {"RENAME b TO c"}), HasSubstr("SORTED BY (c)"));
  const std::string joined = Edited(table, {"RENAME a TO b", "RENAME b TO c"});
  EXPECT_THAT(joined, HasSubstr("CLUSTERED BY (k) INTO 2 BUCKETS"));
}

TEST(Ddl, StatisticsGoWhenANameGetsOtherValues) {
  const std::string table =
      "CREATE TABLE t (a int, b int) TBLPROPERTIES ('COLUMN_STATS_ACCURATE'='true')";
  EXPECT_EQ(Edited(table, {"DROP b", "ADD b int"}), "CREATE TABLE t (a int, b int)");
  EXPECT_THAT(Edited(table, {"ALTER b COMMENT 'x'"}), HasSubstr("COLUMN_STATS_ACCURATE"));
}

TEST(Ddl, ADelimiterOfSeveralBytesIsNotFollowed) {
  const auto table =
      ParseTableDdl("CREATE TABLE t (a int) ROW FORMAT DELIMITED FIELDS TERMINATED BY '§'");
  EXPECT_EQ(table.value().format, FileFormat::kOther);
  EXPECT_THAT(table.value().unsupported, HasSubstr("field.delim"));
  EXPECT_FALSE(
      ParseDialect("org.apache.hadoop.hive.serde2.OpenCSVSerde", {{"quoteChar", "þ"}}, {}));
}

TEST(Ddl, EveryByteReadsBackAsADelimiter) {
  for (int byte = 1; byte < 256; ++byte) {
    Serde serde{FileFormat::kText};
    serde.dialect.separators[0] = static_cast<char>(byte);
    const auto table = ParseTableDdl("CREATE TABLE t (a int) " + StorageDdl(serde));
    EXPECT_EQ(table.value().dialect, serde.dialect) << byte;
  }
}

}  // namespace
}  // namespace recolumn::texts
