#include "base/text.h"

#include <gtest/gtest.h>

#include "base/path.h"

namespace recolumn {
namespace {

TEST(Text, CaseIsIgnoredBeyondAscii) {
  EXPECT_TRUE(EqualsIgnoringCase("GRÖSSE", "grösse"));
  EXPECT_FALSE(EqualsIgnoringCase("a", "ab"));
}

TEST(Text, PrintableEscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\n\xff価\u009b"), "a\\x1b[2J\\x0a\\xff価\\u009b");
}

TEST(Text, ShellWordsStayText) {
  EXPECT_EQ(ShellWord("./t/p=1"), "./t/p=1");
  EXPECT_EQ(ShellWord("it's $(x)"), "'it'\\''s $(x)'");
}

TEST(Text, NumbersAreGrouped) {
  EXPECT_EQ(Counted(1200, "file"), "1,200 files");
  EXPECT_EQ(ByteSize(3 << 19), "1.5 MiB");
}

TEST(Path, ASharedPrefixIsNotWithin) {
  EXPECT_TRUE(IsWithin("/d/foo/a", "/d/foo"));
  EXPECT_FALSE(IsWithin("/d/foo_raw/a", "/d/foo"));
}

TEST(Path, OnlyPlainRelativePathsStayBelow) {
  EXPECT_TRUE(StaysBelow("p=1/a..b"));
  for (const char* path : {"", "/a", "../a", "a/../../b", "a//b"}) EXPECT_FALSE(StaysBelow(path));
}

TEST(Path, OneOutsideAFolderStaysWhole) {
  EXPECT_EQ(RelativeTo("/d/foo/a", "/d/foo"), "a");
  EXPECT_EQ(RelativeTo("/d/foo_raw/a", "/d/foo"), "/d/foo_raw/a");
  EXPECT_EQ(RelativeTo("/o", "/d/foo"), "/o");
}

}  // namespace
}  // namespace recolumn
