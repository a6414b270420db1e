#include "format/parquet/rewrite.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/output.h"
#include "format/parquet/assembler.h"
#include "format/parquet/chunk_maker.h"
#include "format/parquet/conversion.h"
#include "format/parquet/embedded_schemas.h"
#include "storage/whole_file.h"

namespace recolumn::parquet_format {
namespace {

using Kind = TaskResult::Kind;

Result<Work> EstimateWork(const Footer& footer, const NewSchema& schema) {
  Work work{.rows = footer.rows()};
  for (size_t leaf = 0; leaf < schema.plans.size(); ++leaf) {
    const LeafPlan& plan = schema.plans[leaf];
    if (plan.added_below) continue;
    RC_ASSIGN(const bool kept,
              KeepsPages(footer.schema().leaves[plan.source], schema.schema.leaves[leaf], plan));
    for (size_t group = 0; group < footer.groups().size(); ++group) {
      const Chunk chunk = footer.ChunkAt(group, plan.source);
      int64_t encoded = kept ? 0 : chunk.range.length;
      if (!kept && !chunk.Encodings().has_plain_pages) {
        const int64_t data_offset = chunk.meta()[chunk_meta::kDataOffset].number;
        encoded =
            std::clamp(data_offset, chunk.range.offset, chunk.range.end()) - chunk.range.offset;
      }
      work.bytes_encoded += encoded;
      work.bytes_copied += chunk.range.length - encoded;
    }
  }
  return work;
}

class FileRewrite {
 public:
  FileRewrite(const FileTask& task, const Footer& footer, const TaskResources& resources)
      : task_(task), footer_(footer), resources_(resources) {}

  Result<TaskResult> Run() {
    RC_ASSIGN(schema_, RewriteSchema(footer_, *task_.rewrite));
    RC_ASSIGN(const bool only_checks, OnlyChecks());
    if (task_.output.empty() || only_checks || !task_.rewrite->must_be_null.empty() ||
        MayNullARequiredLeaf()) {
      RC_ASSIGN(TaskResult tried, TryValues(only_checks));
      if (tried.kind == Kind::kSame)
        return LeaveAsItIs(task_, resources_, footer_.file(), footer_.rows());
      if (task_.output.empty() || tried.kind == Kind::kRefused) {
        resources_.progress.Advance(task_.source.version.size);
        return tried;
      }
      RC_ASSIGN(schema_, RewriteSchema(footer_, *task_.rewrite, now_optional_));
    }
    auto written = Write();
    if (written || written.error().kind != ErrorKind::kRefused) return written;
    RC_ASSIGN(TaskResult tried, TryValues(only_checks));
    return tried.kind == Kind::kRefused ? tried : written;
  }

 private:
  const LeafColumn& SourceOf(const LeafPlan& plan) const {
    return footer_.schema().leaves[plan.source];
  }

  // Whether the file stays as it is unless a value is rejected, as from string to varchar.
  Result<bool> OnlyChecks() const {
    if (schema_.elements != footer_.tree()[file_meta::kSchema].items) return false;
    for (size_t leaf = 0; leaf < schema_.plans.size(); ++leaf) {
      const LeafPlan& plan = schema_.plans[leaf];
      RC_ASSIGN(const bool kept, KeepsPages(SourceOf(plan), schema_.schema.leaves[leaf], plan));
      if (!kept || plan.source != leaf) return false;
    }
    return true;
  }

  // One NULL changes the levels of every row group, so that has to be known before writing.
  bool MayNullARequiredLeaf() const {
    return std::ranges::any_of(schema_.plans, [&](const LeafPlan& plan) {
      return !plan.casts.empty() && SourceOf(plan).repetition == repetition::kRequired &&
             (plan.options.null_on_invalid || !plan.options.null_if.empty());
    });
  }

  Result<Rejections> TryLeaf(const LeafColumn& target, const LeafPlan& plan) const {
    const size_t groups = footer_.groups().size();
    std::vector<Rejections> parts(groups);
    const auto try_group = [&](size_t group) -> Status {
      const ChunkJob job{footer_.ChunkAt(group, plan.source), target, plan, resources_};
      RC_ASSIGN(parts[group], TryChunk(job));
      return {};
    };
    WorkerPool in_order(1);
    RC_TRY((resources_.listener ? in_order : resources_.pool).ForEach(groups, try_group));
    Rejections all;
    for (const Rejections& part : parts) all.Merge(part);
    return all;
  }

  Result<TaskResult> TryValues(bool only_checks) {
    TaskResult result;
    for (const size_t leaf : task_.rewrite->must_be_null) {
      const LeafPlan plan{.source = leaf, .casts = {Type::Of(TypeKind::kVoid)}};
      RC_ASSIGN(const Rejections found, TryLeaf(SourceOf(plan), plan));
      result.rejections.Merge(found);
    }
    for (size_t leaf = 0; leaf < schema_.plans.size(); ++leaf) {
      const LeafPlan& plan = schema_.plans[leaf];
      if (plan.casts.empty()) continue;
      RC_ASSIGN(const Rejections found, TryLeaf(schema_.schema.leaves[leaf], plan));
      if (!found.nulled.empty()) now_optional_.insert(plan.source);
      result.rejections.Merge(found);
    }
    if (!result.rejections.refused.empty()) {
      result.kind = Kind::kRefused;
    } else if (!only_checks || !result.rejections.nulled.empty()) {
      result.kind = Kind::kChanged;
      RC_ASSIGN(result.work, EstimateWork(footer_, schema_));
    }
    return result;
  }

  // Makes the chunks of a few row groups while those before are being written.
  Status WriteGroups(Assembler& assembler, Rejections& nulled) const {
    std::vector<size_t> changed;
    for (size_t leaf = 0; leaf < schema_.plans.size(); ++leaf) {
      if (!schema_.plans[leaf].IsCopy()) changed.push_back(leaf);
    }
    const size_t groups = footer_.groups().size();
    const size_t wanted = resources_.threads > 1 ? 2 * resources_.threads : 1;
    const size_t stride = std::max<size_t>(1, wanted / std::max<size_t>(1, changed.size()));
    std::vector<std::vector<NewChunk>> ready;
    for (size_t first = 0; first < groups || !ready.empty(); first += stride) {
      std::vector<std::vector<NewChunk>> made(std::min(stride, groups - std::min(first, groups)));
      for (auto& chunks : made) chunks.resize(schema_.plans.size());
      const auto step = [&](size_t i) -> Status {
        if (i == 0) {
          for (auto& chunks : ready) RC_TRY(assembler.AddGroup(chunks));
          return {};
        }
        const size_t group = (i - 1) / changed.size();
        const size_t leaf = changed[(i - 1) % changed.size()];
        const ChunkJob job{footer_.ChunkAt(first + group, schema_.plans[leaf].source),
                           schema_.schema.leaves[leaf], schema_.plans[leaf], resources_,
                           fmt::format("{}-{}-{}", task_.output, first + group, leaf)};
        RC_ASSIGN(made[group][leaf], MakeChunk(job, task_.fast_paths));
        return {};
      };
      RC_TRY(resources_.pool.ForEach(1 + made.size() * changed.size(), step));
      for (const auto& chunks : made) {
        for (const size_t leaf : changed) nulled.Merge(chunks[leaf].nulled);
      }
      ready = std::move(made);
    }
    return {};
  }

  Result<TaskResult> Write() const {
    TaskResult result{.kind = Kind::kChanged};
    RC_ASSIGN(const std::string magic, ReadRange(footer_.file(), 0, std::ssize(kMagic)));
    if (magic != kMagic) return Damaged(footer_.file(), "it does not start as one");
    RC_ASSIGN(const auto out, resources_.storage.Create(task_.output, task_.source.path));
    Assembler assembler(footer_, schema_, *out, resources_.progress);
    RC_TRY(WriteGroups(assembler, result.rejections));
    RC_TRY(
        assembler.Finish(UpdateEmbeddedSchemas(footer_, task_.rewrite->mapping, schema_.schema)));
    const auto verify = [&](FileReader& written) {
      return Verify(written, footer_, schema_.schema.type, assembler.expectation(),
                    resources_.pool);
    };
    RC_ASSIGN(result.output, FinishOutput(task_.output, resources_, *out, verify));
    result.work = assembler.work();
    result.data_end = assembler.data_end();
    return result;
  }

  const FileTask& task_;
  const Footer& footer_;
  const TaskResources& resources_;
  NewSchema schema_;
  std::set<size_t> now_optional_;
};

}  // namespace

Result<TaskResult> RunTask(const FileTask& task, FileReader& source,
                           const TaskResources& resources) {
  RC_ASSIGN(const Footer footer, Footer::Read(source));
  return FileRewrite(task, footer, resources).Run();
}

Result<Work> Estimate(const FileTask& task, FileReader& source) {
  RC_ASSIGN(const Footer footer, Footer::Read(source));
  RC_ASSIGN(const NewSchema schema, RewriteSchema(footer, *task.rewrite));
  return EstimateWork(footer, schema);
}

}  // namespace recolumn::parquet_format
