#include "schema/mapping.h"
#include "schema/texts.h"

namespace recolumn::texts {
namespace {

using testing::HasSubstr;
using Changes = std::vector<std::string>;

ChangeScope ScopeOf(const std::string& declared, const std::string& hidden = "") {
  return {Columns(declared), Columns(declared + hidden), {"day"}, {}, "t.sql"};
}

// The new columns, or the error. Checks the other ways to the same columns on the way.
std::string After(const ChangeScope& scope, const Changes& changes) {
  const auto resolved = ResolveChanges(changes, scope);
  if (!resolved) {
    const bool refused = resolved.error().kind == ErrorKind::kRefused;
    return (refused ? "refused" : "usage") + ErrorText(resolved.error());
  }
  const std::string text = FieldsText(resolved->schema);
  EXPECT_EQ(FieldsText(MappedType(ApplyEditsToTable(scope.schema, resolved->edits).value())), text);
  Changes respelled;
  for (const Edit& edit : resolved->edits) respelled.push_back(ChangeText(edit));
  EXPECT_EQ(FieldsText(ResolveChanges(respelled, scope).value().schema), text);
  return text;
}

std::string Flat(const Changes& changes) { return After(ScopeOf("a:int,b:string"), changes); }

TEST(Changes, InHivesAndSparksWords) {
  EXPECT_EQ(Flat({"CHANGE COLUMN a z bigint COMMENT 'x' AFTER b"}), "b:string,z:bigint");
  EXPECT_EQ(Flat({"change B b date first"}), "b:date,a:int");
  EXPECT_EQ(Flat({"alter `A` set data type decimal(10)"}), "a:decimal(10,0),b:string");
  EXPECT_EQ(Flat({"RENAME COLUMN a TO `x``y`"}), "`x``y`:int,b:string");
  EXPECT_EQ(Flat({"ADD COLUMNS (c int FIRST, d map<int,date>)"}),
            "c:int,a:int,b:string,d:map<int,date>");
  EXPECT_EQ(Flat({"ADD COLUMN c int, DROP COLUMNS (a, b)"}), "c:int");
  EXPECT_EQ(Flat({"REPLACE COLUMNS (B date, c int)"}), "b:date,c:int");
  EXPECT_EQ(Flat({"ALTER TABLE db.t DROP COLUMN a CASCADE; -- why\nALTER TABLE t ADD c int;"}),
            "b:string,c:int");
  EXPECT_EQ(Flat({"DROP COLUMN IF EXISTS z", "ADD COLUMN IF NOT EXISTS a date"}), "a:int,b:string");
}

TEST(Changes, ApplyInOrder) {
  EXPECT_EQ(Flat({"RENAME a TO t", "RENAME b TO a", "RENAME t TO b"}), "b:int,a:string");
  EXPECT_EQ(Flat({"DROP a", "ADD a date"}), "b:string,a:date");
  EXPECT_THAT(Flat({"RENAME a TO z", "DROP a"}), testing::StartsWith("usage"));
}

TEST(Changes, ReachEveryDepth) {
  const ChangeScope scope = ScopeOf("l:array<struct<m:map<int,struct<x:int,y:int>>>>");
  EXPECT_EQ(After(scope, {"ALTER l.element.m.key TYPE bigint", "RENAME L.m.value.X TO z",
                          "DROP l.m.value.y", "ADD l.n date FIRST"}),
            "l:array<struct<n:date,m:map<bigint,struct<z:int>>>>");
  EXPECT_EQ(After(scope, {"ALTER l TYPE array<struct<m:map<int,struct<y:string>>>>"}),
            "l:array<struct<m:map<int,struct<y:string>>>>");
  EXPECT_THAT(After(scope, {"ALTER l.m.value TYPE struct<x:int,z:int>"}),
              HasSubstr("looks like a rename"));
  EXPECT_THAT(After(scope, {"ALTER l TYPE string"}), HasSubstr("keep its shape"));
  EXPECT_THAT(After(scope, {"DROP l.m.key"}), HasSubstr("not a struct"));
}

TEST(Changes, MistakesGetAPlaceAndAHint) {
  EXPECT_THAT(After(ScopeOf("price:int,b:int"), {"DROP COLUMN prise"}), HasSubstr("price"));
  EXPECT_THAT(Flat({"ALTER COLUMN a TYPE strng"}), HasSubstr("line 1, column 21"));
  EXPECT_THAT(Flat({"CHANGE a bigint"}), HasSubstr("the new name before the type"));
  EXPECT_THAT(Flat({"CHANGE a TYPE bigint"}), HasSubstr("Hive reads this as a rename"));
  EXPECT_THAT(Flat({"ALTER TABLE t DROP a", "ALTER TABLE u DROP b"}), HasSubstr("two tables"));
  EXPECT_THAT(Flat({"ALTER TABLE t DROP PARTITION (day=1)"}), HasSubstr("not partitions"));
  EXPECT_THAT(Flat({"ADD c int NOT NULL"}), HasSubstr("no constraints"));
  EXPECT_THAT(Flat({""}), testing::StartsWith("usage"));
}

TEST(Changes, ThatWouldCorruptAreRefused) {
  ChangeScope scope = ScopeOf("a:int,b:string", ",old:int");
  scope.bucket_columns = {"A"};
  for (const Changes& changes : {Changes{"ALTER day TYPE date"},
                                 {"RENAME b TO Day"},
                                 {"RENAME a TO z", "ALTER z TYPE bigint"},
                                 {"ADD OLD int"},
                                 {"RENAME b TO old"},
                                 {"DROP a"}}) {
    EXPECT_THAT(After(scope, changes), testing::StartsWith("refused")) << changes.back();
  }
  EXPECT_EQ(After(scope, {"DROP old", "ADD old date"}), "a:int,b:string,old:date");
  EXPECT_THAT(Flat({"DROP a, b"}), HasSubstr("the last column"));
}

TEST(Changes, AJoinTakesATypeThatHoldsBoth) {
  EXPECT_EQ(After(ScopeOf("a:bigint,b:int"), {"RENAME a TO b"}), "b:bigint");
  EXPECT_THAT(Flat({"RENAME a TO b"}), HasSubstr("both string and int"));
  EXPECT_EQ(Flat({"RENAME a TO b", "ALTER b TYPE int"}), "b:int");
}

TEST(Changes, CanBeReversed) {
  const ChangeScope scope = ScopeOf("a:int,s:struct<x:int,y:date>,b:string");
  const Changes changes = {"CHANGE a z bigint AFTER b", "DROP s.x", "ADD c int FIRST"};
  const ResolvedChanges resolved = ResolveChanges(changes, scope).value();
  EXPECT_EQ(After({resolved.schema, resolved.schema}, ReverseChanges(scope.schema, resolved.edits)),
            FieldsText(scope.schema));
}

TEST(Changes, SeveralJoinsTakeATypeThatHoldsAll) {
  for (const Changes& changes :
       {Changes{"RENAME a TO c", "RENAME b TO c"}, Changes{"RENAME a TO b", "RENAME b TO c"}}) {
    EXPECT_EQ(After(ScopeOf("a:bigint,b:smallint,c:int"), changes), "c:bigint");
    EXPECT_THAT(After(ScopeOf("a:string,b:smallint,c:int"), changes), HasSubstr("and string"));
  }
  EXPECT_EQ(After(ScopeOf("a:struct<x:bigint>,b:struct<x:int>,c:struct<X:int>"),
                  {"RENAME a TO b", "RENAME b TO c"}),
            "c:struct<X:bigint>");
}

}  // namespace
}  // namespace recolumn::texts
