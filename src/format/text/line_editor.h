// Carrying out a rewrite on the records of a text file. All that it does not concern keeps its
// bytes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "format/text/records.h"
#include "format/text/value_editor.h"

namespace recolumn::text_format {

class LineEditor {
 public:
  /// Both arguments have to outlive the result.
  static Result<std::unique_ptr<LineEditor>> ForFields(const Rewrite& rewrite, RejectionLog& log);
  static Result<std::unique_ptr<LineEditor>> ForJson(const Rewrite& rewrite, RejectionLog& log);
  virtual ~LineEditor() = default;

  /// Each appends what becomes of its argument. Refused values go to the log.
  virtual Status EditPreamble(std::string_view preamble, std::string& out) = 0;
  virtual Status EditRecord(const Records& records, const Record& record, std::string& out) = 0;
};

}  // namespace recolumn::text_format
