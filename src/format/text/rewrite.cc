#include "format/text/rewrite.h"

#include <utility>

#include "base/digest.h"
#include "format/output.h"
#include "format/text/line_editor.h"
#include "format/text/record_reader.h"

namespace recolumn::text_format {
namespace {

using Kind = TaskResult::Kind;

// Whether each field stays where it is, so that many files will turn out to be right as they are.
bool KeepsPlaces(const FieldMapping& mapping, const Type& stored) {
  if (mapping.children.size() < stored.children.size()) return false;
  for (size_t i = 0; i < stored.children.size(); ++i) {
    if (std::cmp_not_equal(mapping.children[i].source, i) ||
        !KeepsPlaces(mapping.children[i], stored.children[i].type))
      return false;
  }
  return true;
}

class FileRewrite {
 public:
  FileRewrite(const FileTask& task, FileReader& source, const TaskResources& resources)
      : task_(task),
        rewrite_(*task.rewrite),
        shape_(*rewrite_.text),
        source_(source),
        resources_(resources) {}

  Result<TaskResult> Run() {
    if (task_.output.empty() || KeepsPlaces(rewrite_.mapping, rewrite_.stored)) {
      RC_ASSIGN(TaskResult tried, Edit(nullptr));
      if (tried.kind == Kind::kSame)
        return LeaveAsItIs(task_, resources_, source_, tried.work.rows);
      if (task_.output.empty() || tried.kind == Kind::kRefused) {
        resources_.progress.Advance(task_.source.version.size);
        return tried;
      }
    }
    RC_ASSIGN(const auto file, resources_.storage.Create(task_.output, task_.source.path));
    RC_ASSIGN(const auto out, TextOutput::Open(*file, task_.source.path));
    RC_ASSIGN(TaskResult result, Edit(out.get()));
    if (result.kind == Kind::kRefused || (result.kind == Kind::kSame && !task_.copy_if_same))
      return result;
    result.kind = Kind::kChanged;
    RC_TRY(out->End());
    const auto verify = [&](FileReader& written) {
      return AsVerification(Verify(written, result), source_);
    };
    RC_ASSIGN(result.output, FinishOutput(task_.output, resources_, *file, verify));
    return result;
  }

 private:
  // With no `out`, it only finds out what would happen.
  Result<TaskResult> Edit(TextOutput* out) {
    RejectionLog log(task_.source.path, resources_.listener);
    RC_ASSIGN(const auto editor, (shape_.dialect.IsJson() ? LineEditor::ForJson
                                                          : LineEditor::ForFields)(rewrite_, log));
    RC_ASSIGN(RecordReader reader,
              RecordReader::Open(source_, task_.source.path, shape_.dialect, shape_.skipped_lines));
    TaskResult result{.work = {.bytes_encoded = task_.source.version.size}};
    std::string edited;
    const auto emit = [&](std::string_view before) {
      if (edited != before) result.kind = Kind::kChanged;
      if (out == nullptr || log.has_refused()) return Status();
      written_.Add(edited);
      return out->Append(edited);
    };
    RC_TRY(editor->EditPreamble(reader.preamble(), edited));
    RC_TRY(emit(reader.preamble()));
    bool is_at_start = edited.empty();
    std::string text;
    Records records;
    for (int64_t position = 0;;) {
      RC_TRY(resources_.progress.CheckCancelled());
      if (out != nullptr)
        resources_.progress.Advance(reader.position() - std::exchange(position, reader.position()));
      RC_ASSIGN(const bool has_more, reader.Next(text, records));
      if (!has_more) break;
      edited.clear();
      for (const Record& record : records.all) {
        const size_t before = edited.size();
        if (Status done = editor->EditRecord(records, record, edited); !done)
          return std::unexpected(InFile(task_.source.path, std::move(done).error()));
        if (out != nullptr && edited.size() > before) ++records_written_;
        if (!record.bytes.empty()) ++result.work.rows;
      }
      // Engines skip one mark at the start of a file, which must not be the value's own.
      if (is_at_start && edited.starts_with(kByteOrderMark)) edited.insert(0, kByteOrderMark);
      is_at_start &= edited.empty();
      RC_TRY(
          emit({text.data(), records.all.back().ending.data() + records.all.back().ending.size()}));
    }
    edited = reader.trailer();
    RC_TRY(emit(reader.trailer()));
    if (log.has_refused()) result.kind = Kind::kRefused;
    result.rejections = std::move(log.tally());
    return result;
  }

  // The new file has to decompress to what was meant, and fall into records as the old one did.
  Status Verify(FileReader& file, TaskResult& result) const {
    result.data_end = file.entry().version.size;
    const int skipped = rewrite_.tidies ? shape_.dialect.header_lines : shape_.skipped_lines;
    RC_ASSIGN(RecordReader reader,
              RecordReader::Open(file, task_.source.path, shape_.dialect, skipped));
    Digest found;
    found.Add(reader.preamble());
    std::string text;
    Records records;
    int64_t rows = 0;
    while (true) {
      RC_ASSIGN(const bool has_more, reader.Next(text, records));
      if (!has_more) break;
      found.Add({text.data(), records.all.back().ending.data() + records.all.back().ending.size()});
      rows += std::ssize(records.all);
    }
    found.Add(reader.trailer());
    RC_TRY(Expect(found.value() == written_.value(), "its text differs from what was written"));
    return Expect(rows == records_written_, "its number of records is wrong");
  }

  const FileTask& task_;
  const Rewrite& rewrite_;
  const TextShape& shape_;
  FileReader& source_;
  const TaskResources& resources_;
  Digest written_;
  int64_t records_written_ = 0;
};

}  // namespace

Result<TaskResult> RunTask(const FileTask& task, FileReader& source,
                           const TaskResources& resources) {
  return FileRewrite(task, source, resources).Run();
}

}  // namespace recolumn::text_format
