// Where a command's words go: a terminal, or Python.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace recolumn::cli {

enum class Tone { kPlain, kStrong, kGood, kWarning, kError };

/// Every text is escaped here, so that a name or a value cannot steer a terminal.
class Console {
 public:
  virtual ~Console() = default;

  /// Whether a command's report is wanted as JSON, and whether as text. Plans and errors are text
  /// in any case.
  [[nodiscard]] virtual bool json() const = 0;
  [[nodiscard]] virtual bool text() const = 0;

  /// One line. A line break within `text` is escaped too.
  void Line(std::string_view text = {}, Tone tone = Tone::kPlain);
  /// A line that starts with "error[S103]" or the like, in that tone.
  void Heading(std::string_view label, Tone tone, std::string_view text);
  /// An indented "label  text" line under a heading.
  void Detail(std::string_view label, std::string_view text);
  /// Text of several lines, such as DDL.
  void Block(std::string_view text);
  /// The command's result as JSON. Call it once.
  void Json(const nlohmann::ordered_json& object);

  /// Keeps the lines that follow out of a redirected result.
  virtual void UseStandardError() {}

  [[nodiscard]] virtual bool CanAsk() const = 0;
  virtual bool Confirm(std::string_view question) = 0;

 private:
  virtual void Write(const std::string& line) = 0;
  virtual void WriteJson(std::string json) = 0;
  [[nodiscard]] virtual std::string Painted(std::string text, Tone /*tone*/) const { return text; }
};

}  // namespace recolumn::cli
