#include "format/orc/rewrite.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <span>

#include "format/json_schemas.h"
#include "format/orc/fields.h"
#include "format/orc/types.h"
#include "format/orc/verify.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

using Kind = TaskResult::Kind;

Result<Work> EstimateWork(const OrcFile& file, FileReader& source, const NewTypes& types) {
  Work work{.rows = static_cast<int64_t>(file.reader->getNumberOfRows())};
  if (types.keeps_stripes) return work += {.bytes_copied = file.tail.content_end};
  const std::set<std::optional<uint64_t>> copied(std::from_range, types.copied);
  std::set<uint64_t> encoded;
  for (const Recoding& recoding : types.recodings) {
    if (recoding.kind == Recoding::Kind::kEncode) encoded.insert(recoding.source);
  }
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
  for (const Stripe& listed : stripes) {
    RC_ASSIGN(const Stripe stripe, ReadStripe(source, file.tail, listed, types.stored_columns));
    for (const Stream& stream : stripe.streams) {
      if (copied.contains(stream.column)) work.bytes_copied += stream.length;
      if (encoded.contains(stream.column)) work.bytes_encoded += stream.length;
    }
  }
  return work;
}

class FileRewrite {
 public:
  FileRewrite(const FileTask& task, const OrcFile& file, FileReader& source,
              const TaskResources& resources)
      : task_(task), file_(file), source_(source), resources_(resources) {}

  Result<TaskResult> Run() {
    RC_ASSIGN(types_, RewriteTypes(file_, *task_.rewrite, task_.fast_paths));
    RC_ASSIGN(stripes_, ListStripes(file_.tail));
    if (task_.output.empty() || types_.is_same) {
      RC_ASSIGN(TaskResult tried, TryValues());
      if (tried.kind == Kind::kSame)
        return LeaveAsItIs(task_, resources_, source_, file_.reader->getNumberOfRows());
      if (task_.output.empty() || tried.kind == Kind::kRefused) {
        resources_.progress.Advance(task_.source.version.size);
        return tried;
      }
    }
    RC_ASSIGN(TaskResult written, Write());
    return written.kind == Kind::kRefused ? TryValues() : written;
  }

 private:
  Result<TaskResult> TryValues() const {
    TaskResult result;
    WorkerPool in_order(1);
    for (const Recoding& recoding : types_.recodings) {
      if (recoding.kind == Recoding::Kind::kAdd) continue;
      std::vector<Recoded> parts(stripes_.size());
      const auto try_stripe = [&](size_t i) -> Status {
        RC_ASSIGN(const Stripe stripe,
                  ReadStripe(source_, file_.tail, stripes_[i], types_.stored_columns));
        RC_ASSIGN(parts[i], Recode({file_, source_, types_, recoding, stripe, resources_},
                                   /*encodes=*/false));
        return {};
      };
      RC_TRY((resources_.listener ? in_order : resources_.pool).ForEach(parts.size(), try_stripe));
      for (const Recoded& part : parts) result.rejections.Merge(part.rejections);
    }
    if (!result.rejections.refused.empty()) {
      result.kind = Kind::kRefused;
    } else if (!types_.is_same || !result.rejections.nulled.empty()) {
      result.kind = Kind::kChanged;
      RC_ASSIGN(result.work, EstimateWork(file_, source_, types_));
    }
    return result;
  }

  // A few stripes are recoded side by side, and then written. Stops at a refused value.
  Status WriteStripes(Assembler& assembler, Rejections& rejections) const {
    const size_t fields = types_.recodings.size();
    const size_t width = std::max<size_t>(1, resources_.threads / std::max<size_t>(1, fields));
    for (const auto listed : std::views::chunk(stripes_, width)) {
      std::vector<Stripe> stripes(std::from_range, listed);
      for (Stripe& stripe : stripes) {
        if (types_.keeps_stripes && fields == 0) break;
        RC_ASSIGN(stripe,
                  ReadStripe(source_, file_.tail, std::move(stripe), types_.stored_columns));
      }
      std::vector<Recoded> recoded(stripes.size() * fields);
      const auto recode = [&](size_t i) -> Status {
        RC_ASSIGN(recoded[i], Recode({file_, source_, types_, types_.recodings[i % fields],
                                      stripes[i / fields], resources_},
                                     /*encodes=*/true));
        return {};
      };
      RC_TRY(resources_.pool.ForEach(recoded.size(), recode));
      for (const Recoded& part : recoded) rejections.Merge(part.rejections);
      if (!rejections.refused.empty()) return {};
      for (size_t i = 0; i < stripes.size(); ++i)
        RC_TRY(assembler.AddStripe(stripes[i], std::span(recoded).subspan(i * fields, fields)));
    }
    return {};
  }

  Result<Tail> NewTail(const Type& schema) const {
    Tail tail = file_.tail;
    // The first dates of a file choose its calendar, and every engine reads this one alike.
    if (!HasDates(file_.schema) && HasDates(schema))
      tail.footer.Set(footer::kCalendar, footer::kProleptic);
    RC_ASSIGN(std::vector<Message> items, tail.footer.Children(footer::kUserItems));
    std::vector<Message> kept;
    for (Message& item : items) {
      std::optional<std::string> value(item.Bytes(pair::kValue));
      if (item.Bytes(pair::kKey) == "pandas")
        value = UpdatePandasSchema(*value, {file_.schema, task_.rewrite->mapping});
      if (value) kept.push_back(item.SetBytes(pair::kValue, *std::move(value)));
    }
    tail.footer.SetChildren(footer::kUserItems, kept);
    return tail;
  }

  Result<TaskResult> Write() const {
    TaskResult result{.kind = Kind::kChanged};
    const Type schema = MappedType(task_.rewrite->mapping);
    RC_ASSIGN(const auto out, resources_.storage.Create(task_.output, task_.source.path));
    Assembler assembler(file_, source_, types_, *out, resources_.progress);
    RC_TRY(assembler.Start());
    RC_TRY(WriteStripes(assembler, result.rejections));
    if (!result.rejections.refused.empty()) return TaskResult{.kind = Kind::kRefused};
    RC_ASSIGN(Tail tail, NewTail(schema));
    RC_TRY(assembler.Finish(std::move(tail)));
    const auto verify = [&](FileReader& written) {
      return Verify(written, source_, schema, types_, assembler.expectation(), resources_.pool);
    };
    RC_ASSIGN(result.output, FinishOutput(task_.output, resources_, *out, verify));
    result.work = assembler.work();
    auto& chunks = result.work.chunks;
    const int64_t leaves = CountLeaves(schema) * stripes_.size();
    chunks[std::to_underlying(Way::kCopy)] =
        std::max<int64_t>(0, leaves - std::reduce(chunks.begin(), chunks.end()));
    result.data_end = assembler.data_end();
    return result;
  }

  const FileTask& task_;
  const OrcFile& file_;
  FileReader& source_;
  const TaskResources& resources_;
  NewTypes types_;
  std::vector<Stripe> stripes_;
};

}  // namespace

Result<TaskResult> RunTask(const FileTask& task, FileReader& source,
                           const TaskResources& resources) {
  return WithOrcFile(source, [&](const OrcFile& file) {
    return FileRewrite(task, file, source, resources).Run();
  });
}

Result<Work> Estimate(const FileTask& task, FileReader& source) {
  return WithOrcFile(source, [&](const OrcFile& file) -> Result<Work> {
    RC_ASSIGN(const NewTypes types, RewriteTypes(file, *task.rewrite, task.fast_paths));
    return EstimateWork(file, source, types);
  });
}

}  // namespace recolumn::orc_format
