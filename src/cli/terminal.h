// The standard streams. Nothing else prints.
#pragma once

#include <string>
#include <string_view>

#include "cli/console.h"

namespace recolumn::cli {

/// With --json, lines go to standard error and standard output holds the one object.
class Terminal final : public Console {
 public:
  explicit Terminal(bool json) : json_(json), to_error_(json) {}

  [[nodiscard]] bool json() const override { return json_; }
  [[nodiscard]] bool text() const override { return !json_; }
  void UseStandardError() override { to_error_ = true; }
  [[nodiscard]] bool CanAsk() const override;
  /// False unless the user types y or yes.
  bool Confirm(std::string_view question) override;

 private:
  void Write(const std::string& line) override;
  void WriteJson(std::string json) override;
  [[nodiscard]] std::string Painted(std::string text, Tone tone) const override;

  bool json_;
  bool to_error_;
};

}  // namespace recolumn::cli
