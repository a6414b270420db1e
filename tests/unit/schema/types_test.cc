#include <random>

#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/partition_path.h"
#include "schema/plain_names.h"
#include "schema/spark_schema.h"
#include "schema/texts.h"

namespace recolumn::texts {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Respelled(std::string_view text) {
  const auto type = ParseType(text);
  return type ? TypeText(*type) : ErrorText(type.error());
}

TEST(TypeGrammar, TakesEachEnginesSpelling) {
  EXPECT_EQ(Respelled(" DECIMAL ( 10 , 2 ) "), "decimal(10,2)");
  EXPECT_EQ(Respelled("decimal(10)"), "decimal(10,0)");
  EXPECT_EQ(Respelled("numeric"), "decimal(10,0)");
  EXPECT_EQ(Respelled("Double Precision"), "double");
  EXPECT_EQ(Respelled("MAP<STRING, ARRAY<LONG>>"), "map<string,array<bigint>>");
  EXPECT_EQ(Respelled("row(a varchar, \"b c\" array(real))"),
            "struct<a:string,`b c`:array<float>>");
  EXPECT_EQ(Respelled("STRUCT<Id: INT NOT NULL COMMENT 'a>b'>"), "struct<Id:int>");
}

TEST(TypeGrammar, SaysWhatIsWrong) {
  EXPECT_THAT(Respelled("decimal(39,0)"), HasSubstr("from 1 to 38"));
  EXPECT_THAT(Respelled("decimal(2,3)"), HasSubstr("from 0 to 2"));
  EXPECT_THAT(Respelled("char(256)"), HasSubstr("from 1 to 255"));
  EXPECT_THAT(Respelled("timestamp(4)"), HasSubstr("3, 6 or 9"));
  EXPECT_THAT(Respelled("int64"), HasSubstr("did you mean bigint"));
  EXPECT_THAT(Respelled("uint32"), HasSubstr("cannot declare"));
  EXPECT_THAT(Respelled("array<int"), HasSubstr("expected \">\""));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "array<";
  EXPECT_THAT(Respelled(deep), HasSubstr("nest more than"));
}

Type AnyType(std::mt19937& random, int depth) {
  const std::vector<std::string> leaves = {"boolean",       "tinyint", "smallint",   "int",
                                           "bigint",        "float",   "double",     "decimal(2,1)",
                                           "decimal(38,9)", "char(2)", "varchar(9)", "string",
                                           "binary",        "date",    "timestamp"};
  const std::vector<std::string> names = {"a", "int", "b`c", "d e", "価", "1", "f.g", "h\"\\"};
  const size_t first = random() % (names.size() - 1);
  switch (depth == 0 ? 3 : random() % 4) {
    case 0:
      return Type::Array(AnyType(random, depth - 1));
    case 1:
      return Type::Map(AnyType(random, 0), AnyType(random, depth - 1));
    case 2:
      return Type::Struct({{names[first], AnyType(random, depth - 1)},
                           {names[first + 1], AnyType(random, depth - 1)}});
    default:
      return ParseType(leaves[random() % leaves.size()]).value();
  }
}

TEST(TypeGrammar, ReadsBackWhatItPrintsForHiveAndSpark) {
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const Type schema = Type::Struct({{"c", AnyType(random, 4)}});
    EXPECT_TRUE(ParseType(TypeText(schema)).value() == schema) << TypeText(schema);
    EXPECT_EQ(TypeText(ParseSparkSchema(SparkSchemaText(schema)).value()), TypeText(schema));
  }
}

TEST(SparkSchema, KeepsWhatAnEditLeavesAlone) {
  const std::string copy =
      R"({"type":"struct","fields":[)"
      R"({"name":"Id","type":"integer","nullable":false,"metadata":{"k":1}},)"
      R"({"name":"At","type":"timestamp_ntz","nullable":true,"metadata":{}}]})";
  const Type stored = Columns("id:int,at:timestamp");
  const std::vector<Edit> edits = {{.kind = Edit::Kind::kRename, .path = {"id"}, .text = "key"}};
  std::string expected = copy;
  expected.replace(expected.find("Id"), 2, "key");
  EXPECT_EQ(MapSparkSchema(copy, stored, ApplyEdits(stored, edits, AddedFields::kWrite).value()),
            expected);
  EXPECT_EQ(AlignSparkSchema(copy, stored), copy);
  EXPECT_FALSE(ParseSparkSchema(R"({"type":"struct","fields":[{"name":1}]})"));
}

TEST(Merge, DoesNotDependOnTheOrderOfFiles) {
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    std::vector<Type> schemas(3);
    for (Type& schema : schemas) schema = Type::Struct({{"c", AnyType(random, 0)}});
    std::vector<MergeInput> inputs = {{&schemas[0]}, {&schemas[1]}, {&schemas[2]}};
    const MergedSchema merged = MergeSchemas(inputs);
    std::ranges::shuffle(inputs, random);
    const MergedSchema shuffled = MergeSchemas(inputs);
    EXPECT_EQ(shuffled.conflicts.size(), merged.conflicts.size());
    if (!merged.conflicts.empty()) continue;
    EXPECT_EQ(TypeText(shuffled.schema), TypeText(merged.schema));
    const Type& common = merged.schema.children[0].type;
    for (const Type& schema : schemas) {
      EXPECT_TRUE(CommonLeafType(common, schema.children[0].type) == common) << TypeText(schema);
    }
  }
}

TEST(Merge, NamesTheSidesOfAConflictButNotFilesOfNulls) {
  const Type whole = Columns("s:struct<a:bigint>");
  const Type broken = Columns("S:struct<A:double>,b:int");
  const std::vector<int> first_leaf = {0};
  const std::vector<MergeInput> inputs = {{&broken}, {&whole}, {&broken, first_leaf}};
  const MergedSchema merged = MergeSchemas(inputs);
  EXPECT_EQ(FieldsText(merged.schema), "S:struct<A:bigint>,b:int");
  ASSERT_EQ(merged.conflicts.size(), 1);
  EXPECT_THAT(merged.conflicts[0].sides[0].inputs, ElementsAre(1));
  EXPECT_THAT(merged.conflicts[0].sides[1].inputs, ElementsAre(0));
}

TEST(PartitionPaths, FollowHiveAndNotUrls) {
  EXPECT_EQ(PartitionValueOf("a%2Fb+c%20"), "a/b+c ");
  EXPECT_EQ(PartitionValueOf("%zz%4"), "%zz%4");
  EXPECT_EQ(PartitionValueOf("%2525"), "%25");
  EXPECT_EQ(PartitionValueOf("__HIVE_DEFAULT_PARTITION__"), std::nullopt);
  EXPECT_THAT(ParsePartitionPath("a%3Db=c=d/sub/=x/e="),
              ElementsAre(PartitionPart{"a=b", "c=d"}, PartitionPart{"e", ""}));
}

TEST(PartitionFolders, AKeyIsEscapedLikeAValue) {
  const PartitionPart part{"../a=b", "c/d"};
  EXPECT_EQ(PartitionFolderName(part), "..%2Fa%3Db=c%2Fd");
  EXPECT_EQ(ParsePartitionFolder(PartitionFolderName(part)), part);
}

TEST(PlainNames, RepeatedOnesAreNumbered) {
  EXPECT_EQ(FieldsText(ColumnsNamedBy({"a", "A_2", "A", "a", "a_3"})),
            "a:string,a_2:string,a_3:string,a_4:string,a_3_2:string");
  const std::vector<std::string> header(20'000, "x");
  EXPECT_EQ(ColumnsNamedBy(header).children.back().name, "x_20000");
}

}  // namespace
}  // namespace recolumn::texts
