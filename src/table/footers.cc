#include "table/footers.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <semaphore>
#include <span>

#include "format/describe.h"
#include "format/text/describe.h"
#include "table/waiting_pool.h"

namespace recolumn {
namespace {

// Enough files for each turn at the pool's lock to cost nothing.
constexpr size_t kMostFilesPerTurn = 64;

constexpr int kMostAttempts = 3;
constexpr size_t kLargeFooter = size_t{256} << 10;

// Takes a turn before its first large read, and keeps it. So many threads can wait for small
// footers, and only as many as the memory allows hold large ones.
class TurnTakingReader final : public FileReader {
 public:
  TurnTakingReader(FileReader& file, std::counting_semaphore<>& turns)
      : file_(file), turns_(turns) {}
  ~TurnTakingReader() override {
    if (has_turn_) turns_.release();
  }

  const FileEntry& entry() const override { return file_.entry(); }
  Status ReadAt(int64_t offset, std::span<char> out) override {
    if (out.size() > kLargeFooter && !has_turn_.exchange(true)) turns_.acquire();
    return file_.ReadAt(offset, out);
  }

 private:
  FileReader& file_;
  std::counting_semaphore<>& turns_;
  std::atomic<bool> has_turn_ = false;
};

class FooterReader {
 public:
  FooterReader(Storage& storage, const SurveyFilter& filter, Survey& survey, int threads)
      : storage_(storage), filter_(filter), survey_(survey), turns_(threads) {}

  // Leaves the file without a shape if it is gone, archived or unreadable.
  Status Read(DataFile& file) {
    Status described = Describe(file);
    for (int attempt = 1; attempt < kMostAttempts && Is(described, ErrorKind::kConflict);
         ++attempt) {
      described = Describe(file);
    }
    if (described || Is(described, ErrorKind::kNotFound)) return {};
    if (Is(described, ErrorKind::kStorage) || Is(described, ErrorKind::kConflict)) return described;
    const std::scoped_lock lock(mutex_);
    survey_.unreadable.push_back({file.entry, std::move(described).error()});
    return {};
  }

  void JoinLargeFamilies() { shapes_.JoinLargeFamilies(survey_.files); }

 private:
  static bool Is(const Status& status, ErrorKind kind) {
    return !status && status.error().kind == kind;
  }

  Status Describe(DataFile& file) {
    auto opened = storage_.Open(file.entry.path);
    // A listing does not show Intelligent-Tiering's archives.
    if (!opened && opened.error().kind == ErrorKind::kRefused) {
      const std::scoped_lock lock(mutex_);
      survey_.archived.push_back(file.entry.path);
      return {};
    }
    RC_ASSIGN(const auto source, std::move(opened));
    TurnTakingReader reader(*source, turns_);
    // It may have been replaced since the listing.
    file.entry.version = reader.entry().version;
    auto described = DescribeFile(reader, shapes_);
    if (!described && described.error().kind == ErrorKind::kBadInput) {
      const Serde& serde = filter_.serdes.Of(file.entry.path);
      if (serde.format == FileFormat::kText)
        described = text_format::Describe(reader, serde.dialect, filter_.columns, shapes_);
    }
    RC_ASSIGN(FileDescription description, std::move(described));
    file.shape = std::move(description.shape);
    file.rows = description.rows;
    return {};
  }

  Storage& storage_;
  const SurveyFilter& filter_;
  Survey& survey_;
  ShapeCache shapes_;
  std::counting_semaphore<> turns_;
  std::mutex mutex_;
};

}  // namespace

Status ReadFooters(const Context& context, const SurveyFilter& filter, Survey& survey) {
  const size_t count = survey.files.size();
  WaitingPool waiting(context.pool, survey.location, count);
  const size_t turn =
      std::clamp<size_t>(count / waiting.pool().threads() / 8, 1, kMostFilesPerTurn);
  FooterReader footers(context.storage, filter, survey, context.pool.threads());
  const auto read = [&](size_t index) -> Status {
    RC_TRY(context.progress.CheckCancelled());
    for (size_t i = index * turn; i < std::min(count, (index + 1) * turn); ++i) {
      context.progress.Advance(1);
      RC_TRY(footers.Read(survey.files[i]));
    }
    return {};
  };
  RC_TRY(waiting.pool().ForEach((count + turn - 1) / turn, read));
  std::erase_if(survey.files, [](const DataFile& file) { return !file.shape; });
  footers.JoinLargeFamilies();
  return {};
}

}  // namespace recolumn
