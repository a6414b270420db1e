#include "table/guess_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "format/text/describe.h"
#include "format/text/fields.h"
#include "format/text/profile.h"
#include "format/text/sniff.h"
#include "format/text/streams.h"
#include "schema/plain_names.h"

namespace recolumn {
namespace {

using text_format::Sniffed;
using text_format::TextProfile;

struct Candidate {
  UnreadableFile file;
  std::optional<Sniffed> sniffed;
  bool is_text = false;
  bool is_padded = false;
  std::shared_ptr<const FileShape> shape;
  TextProfile profile;
};

bool EndsInAny(std::string_view path, std::initializer_list<std::string_view> extensions) {
  const std::string name = LowerCase(text_format::WithoutCodec(NameOf(path)));
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return name.ends_with(extension); });
}

bool IsNamedAsTable(std::string_view path) {
  return EndsInAny(path, {".csv", ".tsv", ".psv", ".json", ".jsonl", ".ndjson"});
}

// What the most files give, and of equals what the first of them does.
template <typename Project>
auto Commonest(std::span<const Sniffed* const> files, Project project) {
  std::map<decltype(project(*files.front())), size_t> counts;
  for (const Sniffed* file : files) ++counts[project(*file)];
  return project(**std::ranges::max_element(
      files, {}, [&](const Sniffed* file) { return counts[project(*file)]; }));
}

class Guesser {
 public:
  Guesser(Storage& storage, WorkerPool& pool, Progress& progress, std::span<Candidate> candidates)
      : storage_(storage), pool_(pool), progress_(progress), candidates_(candidates) {}

  Result<std::optional<TextGuess>> Run(const TextHints& hints) {
    RC_TRY(ForEachText(
        [&](Candidate& candidate, FileReader& file) { return Sniff(hints, candidate, file); }));
    if (!Agree()) return std::nullopt;
    RC_TRY(Describe());
    // Only the types tell a file that lacks the header from the others.
    for (int round = 0; round < 2; ++round) {
      RC_TRY(FindTypes());
      const std::vector<int> skipped = SkippedLines();
      RC_TRY(Describe());
      if (SkippedLines() == skipped) break;
    }
    Simplify();
    RC_TRY(Describe());
    return std::move(guess_);
  }

 private:
  // A file that fails is no longer taken for text.
  Status ForEachText(const std::function<Status(Candidate&, FileReader&)>& visit) {
    return pool_.ForEach(candidates_.size(), [&](size_t i) -> Status {
      Candidate& candidate = candidates_[i];
      if (!candidate.is_text) return {};
      RC_TRY(progress_.CheckCancelled());
      const Status done = storage_.Open(candidate.file.entry.path).and_then([&](const auto& file) {
        return visit(candidate, *file);
      });
      if (done ||
          (done.error().kind != ErrorKind::kBadInput && done.error().kind != ErrorKind::kNotFound))
        return done;
      candidate.is_text = false;
      if (candidate.sniffed || IsNamedAsTable(candidate.file.entry.path))
        candidate.file.error = done.error();
      return {};
    });
  }

  static Status Sniff(const TextHints& hints, Candidate& candidate, FileReader& file) {
    RC_ASSIGN(const auto head, text_format::Head::Read(file, hints.header_lines.value_or(0) + 2));
    if (Trim(head.text()).empty()) return {};
    Sniffed sniffed = text_format::Sniff(head, hints);
    // What else such a file holds is a fault to be named, and no table of fields.
    if (!hints.separator && EndsInAny(file.entry().path, {".json", ".jsonl", ".ndjson"}))
      sniffed = {text_format::JsonDialect()};
    if (std::cmp_greater(std::max(sniffed.fields, sniffed.header.size()), kMostColumns))
      return TooManyColumns();
    const std::string_view text = head.text();
    const char separator = sniffed.dialect.separator();
    const auto is_tight = [&](const auto& pair) {
      return std::get<0>(pair) == separator && std::get<1>(pair) != ' ';
    };
    candidate.is_padded = !sniffed.dialect.IsJson() && text.contains(separator) &&
                          std::ranges::none_of(std::views::pairwise(text), is_tight);
    const bool is_prose = !sniffed.dialect.IsJson() && sniffed.fields < 2 &&
                          !sniffed.is_header_evident && !hints.separator &&
                          !IsNamedAsTable(file.entry().path);
    if (!is_prose) candidate.sniffed = std::move(sniffed);
    return {};
  }

  // False if no file looks like a table.
  bool Agree() {
    std::vector<const Sniffed*> files;
    for (const Candidate& candidate : candidates_) {
      if (candidate.sniffed) files.push_back(&*candidate.sniffed);
    }
    if (files.empty()) return false;
    const bool is_json =
        Commonest(files, [](const Sniffed& file) { return file.dialect.IsJson(); });
    for (Candidate& candidate : candidates_) {
      if (!candidate.sniffed || candidate.sniffed->dialect.IsJson() == is_json) continue;
      candidate.is_text = false;
      candidate.file.error = {ErrorKind::kBadInput,
                              is_json ? "the file is not JSON, as the others are"
                                      : "the file is JSON, and the others are not",
                              candidate.file.entry.path, "move it to a table of its own"};
    }
    const auto keep_commonest = [&](auto project) {
      std::erase_if(files, [&, usual = Commonest(files, project)](const Sniffed* file) {
        return project(*file) != usual;
      });
    };
    keep_commonest([&](const Sniffed& file) { return file.dialect.IsJson(); });
    keep_commonest([](const Sniffed& file) { return file.dialect.separator(); });
    // Plain quoting is what a file gets that shows nothing else.
    const auto shown =
        std::ranges::find(files, '\\', [](const Sniffed* file) { return file->dialect.escape; });
    const TextDialect::Kind kind =
        Commonest(files, [](const Sniffed& file) { return file.dialect.kind; });
    guess_.dialect =
        (*(shown != files.end() ? shown : std::ranges::find(files, kind, [](const Sniffed* file) {
          return file->dialect.kind;
        })))->dialect;

    const auto is_doubtful = [](const Sniffed* file) { return !file->is_header_evident; };
    guess_.doubts_header = std::ranges::all_of(files, is_doubtful);
    if (!guess_.doubts_header) std::erase_if(files, is_doubtful);
    // A title over one file does not make the others' first rows a title.
    guess_.dialect.header_lines =
        Commonest(files, [](const Sniffed& file) { return file.dialect.header_lines; });
    guess_.doubts_header &= guess_.dialect.header_lines > 0;
    keep_commonest([](const Sniffed& file) { return file.header; });
    guess_.is_padded = std::ranges::any_of(candidates_, &Candidate::is_padded);
    // Some writers end each line with a separator. The rows show whether the last field holds
    // anything.
    std::vector<std::string> header = files.front()->header;
    while (!header.empty() && header.back().empty()) header.pop_back();
    const size_t fields = files.front()->fields;
    const size_t sure = fields > 2 && guess_.dialect.separator() != '\1' ? fields - 1 : fields;
    guess_.columns = is_json ? Type::Struct({}) : ColumnsNamedBy(header, header.empty() ? sure : 0);
    return true;
  }

  Status Describe() {
    return ForEachText([&](Candidate& candidate, FileReader& file) -> Status {
      RC_ASSIGN(FileDescription described,
                text_format::Describe(file, guess_.dialect, guess_.columns, shapes_));
      candidate.shape = std::move(described.shape);
      return {};
    });
  }

  [[nodiscard]] std::vector<int> SkippedLines() const {
    std::vector<int> lines;
    for (const Candidate& candidate : candidates_)
      lines.push_back(candidate.is_text ? candidate.shape->text->skipped_lines : 0);
    return lines;
  }

  Status FindTypes() {
    std::vector<std::string> paths;
    int64_t bytes = 0;
    for (const Candidate& candidate : candidates_) {
      paths.push_back(candidate.file.entry.path);
      bytes += candidate.file.entry.version.size;
    }
    progress_.Begin("Reading rows", Progress::Unit::kBytes, bytes);
    const Status read = ForEachText([&](Candidate& candidate, FileReader& file) -> Status {
      RC_ASSIGN(
          candidate.profile,
          text_format::Profile(file, *candidate.shape, &candidate - candidates_.data(), progress_));
      return {};
    });
    progress_.End();
    RC_TRY(read);
    all_ = {};
    for (const Field& column : guess_.columns.children) all_.columns.Member(column.name);
    for (const Candidate& candidate : candidates_) {
      if (candidate.is_text) all_.Merge(candidate.profile);
    }
    FieldPath root;
    guess_.remarks.clear();
    Type columns = all_.columns.Settle(root, paths, guess_.remarks);
    if (columns.kind == TypeKind::kStruct) guess_.columns = std::move(columns);
    return {};
  }

  // LazySimpleSerDe knows types and NULL, so it is the better one wherever nothing is quoted.
  void Simplify() {
    TextDialect& dialect = guess_.dialect;
    if (dialect.IsJson() || dialect.separator() == '\1') return;
    if (dialect.quote != 0 && !all_.has_quotes) {
      TextDialect plain{.header_lines = dialect.header_lines};
      plain.separators[0] = dialect.separator();
      dialect = plain;
    }
    dialect.null_text = all_.has_hive_nulls ? "\\N" : "";
  }

  Storage& storage_;
  WorkerPool& pool_;
  Progress& progress_;
  std::span<Candidate> candidates_;
  ShapeCache shapes_;
  TextProfile all_;
  TextGuess guess_;
};
}  // namespace

Status GuessText(Storage& storage, WorkerPool& pool, Progress& progress, const TextHints& hints,
                 Survey& survey) {
  std::vector<Candidate> candidates;
  for (UnreadableFile& file : std::exchange(survey.unreadable, {})) {
    const bool may_be_text = file.error.kind == ErrorKind::kBadInput &&
                             !EndsInAny(file.entry.path, {".parquet", ".orc"});
    candidates.push_back({.file = std::move(file), .is_text = may_be_text});
  }
  RC_ASSIGN(survey.text_guess, Guesser(storage, pool, progress, candidates).Run(hints));
  for (Candidate& candidate : candidates) {
    if (survey.text_guess && candidate.is_text) {
      survey.files.push_back(
          {std::move(candidate.file.entry), std::move(candidate.shape), candidate.profile.rows});
    } else {
      survey.unreadable.push_back(std::move(candidate.file));
    }
  }
  if (survey.files.empty()) survey.text_guess.reset();
  return {};
}

}  // namespace recolumn
