// Every storage call of a run fails in turn.
#include <filesystem>

#include "run/scene.h"

namespace recolumn::testing {
namespace {

enum class Fault {
  kError,      // One call fails.
  kLostReply,  // One call works, and says that it failed.
  kDeath,      // No call works from then on, as after a kill.
};

struct Sweep {
  Fault fault;
  bool swaps;
  Job job = Job::kAlter;
};

class FaultSweep : public ::testing::TestWithParam<Sweep> {
 protected:
  void SetUp() override {
    Scene scene(GetParam().job);
    old_files_ = scene.Files();
    old_definition_ = scene.Definition();
    ASSERT_THAT(scene.DoJob(), Succeeds());
    new_files_ = scene.Files();
    new_definition_ = scene.Definition();
    ASSERT_NE(old_files_, new_files_);
    ASSERT_EQ(old_definition_ != new_definition_, GetParam().job == Job::kAlter);
  }

  static void Prepare(Scene& scene) {
    scene.storage.can_exchange = GetParam().swaps;
    scene.no_fence = !GetParam().swaps;
  }

  /// Empty once `failing` is past the command's last call.
  std::optional<Result<RunReport>> WithFault(Scene& scene, Result<RunReport> (Scene::*command)(),
                                             int failing) {
    int calls = 0;
    const Fault fault = GetParam().fault;
    auto& hook = fault == Fault::kLostReply ? scene.storage.after : scene.storage.before;
    const auto calm = hook;
    hook = [&](std::string_view, const std::string& path) -> Status {
      const int call = calls++;
      if (call != failing && (call < failing || fault != Fault::kDeath)) return {};
      return FailAt(ErrorKind::kStorage, path, "injected");
    };
    auto result = (scene.*command)();
    hook = calm;
    if (GetParam().swaps) EXPECT_THAT(scene.Files(), ::testing::AnyOf(old_files_, new_files_));
    if (calls <= failing) return std::nullopt;
    return result;
  }

  void ExpectOld(const Scene& scene) const {
    EXPECT_EQ(scene.Files(), old_files_);
    EXPECT_EQ(scene.Definition(), old_definition_);
  }
  void ExpectNew(const Scene& scene) const {
    EXPECT_EQ(scene.Files(), new_files_);
    EXPECT_EQ(scene.Definition(), new_definition_);
  }

  /// Whatever the status says has to be true.
  void ExpectAsReported(const Scene& scene, const Result<RunReport>& result) const {
    if (result) ExpectNew(scene);
    if (!result && result.error().kind != ErrorKind::kUnfinished) ExpectOld(scene);
  }

  Contents old_files_;
  Contents new_files_;
  std::string old_definition_;
  std::string new_definition_;
};

TEST_P(FaultSweep, ResumeEndsAtTheNewTableAndRollbackAtTheOld) {
  int resumed = 0;
  for (int failing = 0; !HasFailure(); ++failing) {
    SCOPED_TRACE(failing);
    Scene scene(GetParam().job);
    Prepare(scene);
    const uint64_t identity = scene.Identity();
    const auto result = WithFault(scene, &Scene::DoJob, failing);
    if (!result) break;
    ExpectAsReported(scene, *result);
    const auto finished = scene.Resume();
    ASSERT_THAT(finished, Succeeds());
    if (!finished->run.empty()) ++resumed;
    // A load that was cut off has lost its snapshot.
    if ((finished->run.empty() || finished->rolled_back) && scene.Files() == old_files_)
      ASSERT_THAT(scene.DoJob(), Succeeds());
    ExpectNew(scene);
    EXPECT_EQ(scene.Identity(), identity);
    ASSERT_THAT(scene.Rollback(), Succeeds());
    ExpectOld(scene);
  }
  EXPECT_GT(resumed, 20);
}

TEST_P(FaultSweep, RollbackOfAnUnfinishedRunEndsAtTheOldTable) {
  for (int failing = 0; !HasFailure(); ++failing) {
    SCOPED_TRACE(failing);
    Scene scene(GetParam().job);
    Prepare(scene);
    const uint64_t identity = scene.Identity();
    if (!WithFault(scene, &Scene::DoJob, failing)) break;
    ASSERT_THAT(scene.Rollback(), Succeeds());
    ExpectOld(scene);
    EXPECT_EQ(scene.Identity(), identity);
    if (!std::filesystem::exists(scene.Work())) continue;
    for (const auto& [path, bytes] : ContentsOf(scene.Work())) {
      EXPECT_THAT(path, ::testing::HasSubstr("journal"));
    }
  }
}

TEST_P(FaultSweep, ARollbackThatFailsCanBeRepeated) {
  for (int failing = 0; !HasFailure(); ++failing) {
    SCOPED_TRACE(failing);
    Scene scene(GetParam().job);
    Prepare(scene);
    const uint64_t identity = scene.Identity();
    ASSERT_THAT(scene.DoJob(), Succeeds());
    const auto result = WithFault(scene, &Scene::Rollback, failing);
    if (!result) break;
    if (*result) ExpectOld(scene);
    if (!*result && result->error().kind != ErrorKind::kUnfinished) ExpectNew(scene);
    ASSERT_THAT(scene.Rollback(), Succeeds());
    ExpectOld(scene);
    EXPECT_EQ(scene.Identity(), identity);
  }
}

std::string NameOf(const ::testing::TestParamInfo<Sweep>& info) {
  const std::vector<std::string> faults = {"Error", "LostReply", "Death"};
  return faults[size_t(info.param.fault)] + (info.param.swaps ? "Swapped" : "OneByOne");
}

INSTANTIATE_TEST_SUITE_P(Local, FaultSweep,
                         ::testing::Values(Sweep{Fault::kError, true},
                                           Sweep{Fault::kLostReply, true},
                                           Sweep{Fault::kDeath, true}, Sweep{Fault::kError, false},
                                           Sweep{Fault::kDeath, false}),
                         NameOf);

INSTANTIATE_TEST_SUITE_P(Compact, FaultSweep,
                         ::testing::Values(Sweep{Fault::kError, true, Job::kCompact},
                                           Sweep{Fault::kDeath, true, Job::kCompact},
                                           Sweep{Fault::kDeath, false, Job::kCompact}),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(Ingest, FaultSweep,
                         ::testing::Values(Sweep{Fault::kLostReply, true, Job::kIngest},
                                           Sweep{Fault::kDeath, true, Job::kIngest},
                                           Sweep{Fault::kError, false, Job::kIngest}),
                         NameOf);

}  // namespace
}  // namespace recolumn::testing
