#include "format/orc/merge.h"

#include <ranges>

#include "format/orc/fields.h"
#include "format/orc/merge_statistics.h"
#include "format/orc/stripe.h"
#include "format/orc/stripe_encoder.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

class Merger {
 public:
  Merger(const MergeTask& task, const TaskResources& resources, const OrcFile& model,
         FileReader& model_file, FileWriter& out)
      : task_(task),
        resources_(resources),
        model_(model),
        model_file_(model_file),
        out_(out),
        splicer_(out) {}

  Result<TaskResult> Run() {
    RC_TRY(splicer_.Append("ORC"));
    for (const MergeSegment& segment : task_.segments) {
      RC_TRY(resources_.progress.CheckCancelled());
      if (segment.is_copy) {
        const MergePiece& piece = segment.pieces.front();
        RC_ASSIGN(const auto source, OpenForMerge(resources_.storage, task_.sources[piece.source]));
        RC_TRY(AddStripe(*source, piece.group, result_.work.bytes_copied));
        resources_.progress.Advance(piece.bytes);
      } else {
        RC_ASSIGN(const auto encoded,
                  EncodeStripe(task_, segment, model_, model_file_, resources_));
        RC_TRY(AddStripe(*encoded, 0, result_.work.bytes_encoded));
      }
    }
    RC_TRY(WriteTail());
    const auto verify = [&](FileReader& written) {
      return AsVerification(
          WithOrcFile(written, [&](const OrcFile& file) { return Verify(file, written); }),
          model_file_);
    };
    RC_ASSIGN(result_.output, FinishOutput(task_.output, resources_, out_, verify));
    return result_;
  }

 private:
  [[nodiscard]] size_t columns() const { return model_.reader->getType().getMaximumColumnId() + 1; }

  // A stripe holds no offset of its own, so it moves as it is.
  Status AddStripe(FileReader& source, size_t index, int64_t& bytes) {
    RC_ASSIGN(const Tail tail, Tail::Read(source));
    RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(tail));
    RC_ASSIGN(auto statistics, tail.ReadStripeStatistics(source));
    if (index >= statistics.size() || statistics[index].size() != columns())
      return At(source.entry().path, Status(Damaged("a stripe has no statistics")));
    const Stripe& stripe = stripes.at(index);
    entries_.emplace_back(stripe.entry).Set(stripe_entry::kOffset, splicer_.position());
    statistics_.push_back(std::move(statistics[index]));
    result_.work.rows += stripe.rows;
    bytes += LengthOf(stripe);
    RC_TRY(splicer_.Copy(source, stripe.offset, LengthOf(stripe)));
    return splicer_.Flush();
  }

  Status WriteTail() {
    RC_ASSIGN(const std::vector<Message> merged, MergeStripes(statistics_));
    Tail tail = model_.tail;
    tail.footer.SetChildren(footer::kStripes, entries_)
        .SetChildren(footer::kStatistics, merged)
        .Set(footer::kRows, result_.work.rows)
        .Set(footer::kContentLength, splicer_.position());
    return splicer_.Append(tail.Serialize(statistics_));
  }

  Status Verify(const OrcFile& file, FileReader& written) const {
    RC_TRY(splicer_.Verify(written));
    RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
    RC_TRY(Expect(stripes.size() == task_.segments.size() && file.schema == model_.schema,
                  "its footer is wrong"));
    for (const auto& [stripe, segment] : std::views::zip(stripes, task_.segments)) {
      RC_TRY(ReadStripe(written, file.tail, stripe, columns()));
      RC_TRY(Expect(stripe.rows == segment.CountRows(), "its number of rows is wrong"));
    }
    return {};
  }

  const MergeTask& task_;
  const TaskResources& resources_;
  const OrcFile& model_;
  FileReader& model_file_;
  FileWriter& out_;
  Splicer splicer_;
  std::vector<Message> entries_;
  std::vector<std::vector<Message>> statistics_;  // By stripe, then by column.
  TaskResult result_{.kind = TaskResult::Kind::kChanged};
};
}  // namespace

Result<TaskResult> Merge(const MergeTask& task, const TaskResources& resources) {
  RC_ASSIGN(const auto file, OpenForMerge(resources.storage, task.sources[task.model]));
  RC_ASSIGN(const auto out, resources.storage.Create(task.output, file->entry().path));
  return WithOrcFile(*file, [&](const OrcFile& model) {
    return Merger(task, resources, model, *file, *out).Run();
  });
}

}  // namespace recolumn::orc_format
