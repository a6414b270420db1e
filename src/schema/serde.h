// How a table's files hold their rows, and the classes and properties that say so in a catalog.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace recolumn {

using Parameters = std::map<std::string, std::string>;

enum class FileFormat { kParquet, kOrc, kText, kOther };

/// "parquet", "orc", "text" or "other".
constexpr const char* FormatName(FileFormat format) {
  return std::array{"parquet", "orc", "text", "other"}[static_cast<size_t>(format)];
}

struct TextDialect {
  enum class Kind {
    kDelimited,  // LazySimpleSerDe.
    kCsv,        // OpenCSVSerde.
    kJson,       // Hive's JsonSerDe.
    kOpenxJson,
  };

  Kind kind = Kind::kDelimited;
  /// Between fields, and then within them, by depth.
  std::string separators = "\1\2\3\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35";
  char quote = 0;  // 0 for none.
  char escape = 0;
  std::optional<std::string> null_text = "\\N";  // Without quotes. OpenCSVSerde has none.
  int header_lines = 0;
  int footer_lines = 0;

  char separator() const { return separators.front(); }
  bool IsJson() const { return kind >= Kind::kJson; }
  bool operator==(const TextDialect&) const = default;
};

/// In the order of TextDialect::Kind.
inline constexpr std::array<std::string_view, 4> kDialectNames = {"delimited", "csv", "json",
                                                                  "openx-json"};

struct Serde {
  FileFormat format = FileFormat::kParquet;
  TextDialect dialect;  // Of text.

  bool operator==(const Serde&) const = default;
};

/// Each partition is read by its own.
struct TableSerdes {
  Serde usual;
  std::map<std::string, Serde, std::less<>> by_folder;  // Where it is another.

  const Serde& Of(std::string_view file) const;
  bool HasText() const;
};

/// What STORED AS JSONFILE stands for.
inline constexpr std::string_view kNewerJsonClass = "org.apache.hadoop.hive.serde2.JsonSerDe";

/// The format that a provider, a STORED AS word, or an input format's or SerDe's class stands for.
FileFormat FormatNamed(std::string_view name);

/// What the SerDe of this class makes of its own parameters and its table's. An empty class is
/// LazySimpleSerDe. Fails, naming the cause, for a class or a setting that recolumn does not
/// follow.
Result<TextDialect> ParseDialect(std::string_view serde_class, const Parameters& own,
                                 const Parameters& table);

/// A SerDe as a catalog holds it.
struct SerdeEntry {
  std::string input_format;
  std::string output_format;
  std::string serde;
  Parameters serde_parameters;
  Parameters table_parameters;
};

SerdeEntry EntryOf(const Serde& serde);

/// Takes out the parameters that describe text, and has those that name a format name this one.
void ReformatParameters(Parameters& parameters, FileFormat format);

}  // namespace recolumn
