#include "engine/text_rules.h"

#include "engine/spelling_rules.h"

namespace recolumn {

using enum Outcome;
using enum LineFault::Kind;

Effect PredictLine(Engine engine, const TextShape& file, const LineFault& fault) {
  const bool is_json = file.dialect.IsJson();
  switch (fault.kind) {
    case kValue: {
      const Outcome outcome =
          engine::ReadSpelling(engine, file.dialect, *fault.declared, fault.text, fault.is_bare);
      return {outcome, std::string(engine::SpellingReason(outcome))};
    }
    case kOtherNesting:
      return {is_json ? kError : kNull, "expects another nesting"};
    case kBlankLine:
      if (is_json && !IsSpark(engine) && engine != Engine::kHive31)
        return {kError, "finds no object there"};
      return {kWrong, "shows a row that is not there"};
    case kLongLine:
    case kShortLine:
    case kSplitQuotes:
      return {kWrong, "goes by position, and so shifts or cuts the values"};
    case kQuotes:
      return {kWrong, "takes the quotes for part of the value"};
    case kStrayQuote:
    case kLoneEscape:
      return {kWrong, "drops the character"};
    case kUnclosedQuote:
      return {kNull, "waits for the closing quote, and gives up the rest of the line"};
    case kLineBreak:
      return {kWrong, "takes each line for a row"};
    case kSeveralLines:
    case kInArray:
      return {kError, "needs one whole object on each line"};
    case kRunTogether:
      return {kWrong, "reads only the first object of a line"};
    default:
      return {};
  }
}

Effect PredictSkippedLines(Engine engine, const TextShape& file) {
  if (IsSpark(engine)) {
    return file.skipped_lines + file.dialect.footer_lines > 0
               ? Effect{kWrong, "skips no line, and shows them as rows"}
               : Effect();
  }
  if (file.skipped_lines == file.dialect.header_lines) return {};
  return {kWrong, file.skipped_lines > file.dialect.header_lines ? "shows the header as a row"
                                                                 : "skips the first rows"};
}

Effect PredictTypedCsv(Engine engine) {
  return engine == Engine::kTrino434 ? Effect{kError, "takes only text columns under OpenCSVSerde"}
                                     : Effect();
}

}  // namespace recolumn
