// Each file of tests/fuzz/failures/TARGET is an input that once broke that target.
#include <gmock/gmock.h>

#include "../fuzz/targets.h"
#include "support/sample_files.h"

namespace recolumn {
namespace {

TEST(Fuzzing, WhatOnceFailedNoLongerDoes) {
  const auto failures = testing::ContentsOf("tests/fuzz/failures");
  ASSERT_FALSE(failures.empty());
  for (const auto& [name, bytes] : failures) {
    const fuzz::Target target = fuzz::Targets().at(name.substr(0, name.find('/')));
    EXPECT_EXIT((target(bytes), std::exit(0)), ::testing::ExitedWithCode(0), "") << name;
  }
}

}  // namespace
}  // namespace recolumn
