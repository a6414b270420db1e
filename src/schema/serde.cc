#include "schema/serde.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/path.h"
#include "base/text.h"

namespace recolumn {
namespace {

using Kind = TextDialect::Kind;

constexpr std::array<std::string_view, 4> kClasses = {
    "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    "org.apache.hadoop.hive.serde2.OpenCSVSerde", "org.apache.hive.hcatalog.data.JsonSerDe",
    "org.openx.data.jsonserde.JsonSerDe"};

constexpr const char* kHeaderLines = "skip.header.line.count";
constexpr const char* kFooterLines = "skip.footer.line.count";

// Settings that change what a value means, and the value with which they do not.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kUnfollowed = {
    {{"serialization.last.column.takes.rest", "false"},
     {"serialization.encoding", "utf-8"},
     {"hive.lazysimple.extended_boolean_literal", "false"},
     {"hive.serialization.decode.binary.as.base64", "true"},
     {"timestamp.formats", ""},
     {"case.insensitive", "true"},
     {"dots.in.keys", "false"},
     {"line.delim", "\n"}}};

// Glue's crawler adds some of these.
constexpr std::array<std::string_view, 21> kTextKeys = {kHeaderLines,
                                                        kFooterLines,
                                                        "field.delim",
                                                        "collection.delim",
                                                        "colelction.delim",
                                                        "mapkey.delim",
                                                        "line.delim",
                                                        "escape.delim",
                                                        "serialization.null.format",
                                                        "serialization.escape.crlf",
                                                        "serialization.encoding",
                                                        "separatorChar",
                                                        "quoteChar",
                                                        "escapeChar",
                                                        "delimiter",
                                                        "areColumnsQuoted",
                                                        "columnsOrdered",
                                                        "compressionType",
                                                        "paths",
                                                        "ignore.malformed.json",
                                                        "use.null.for.invalid.data"};

std::optional<Kind> KindOf(std::string_view serde_class) {
  if (serde_class.empty()) return Kind::kDelimited;
  if (serde_class == kNewerJsonClass) return Kind::kJson;
  const auto* const found = std::ranges::find(kClasses, serde_class);
  return found == kClasses.end() ? std::nullopt
                                 : std::optional(static_cast<Kind>(found - kClasses.begin()));
}

// A delimiter that spells a number stands for the byte of that value.
char ByteOf(std::string_view text) {
  int8_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? number : text.front();
}

// What ByteOf reads back, and a catalog can hold as UTF-8.
std::string ByteText(char byte) {
  const auto number = static_cast<int8_t>(byte);
  return number < 0 || (byte >= '0' && byte <= '9') ? std::to_string(number) : std::string(1, byte);
}

// Lines are cut at single bytes, which would cut such a character in two.
bool IsWideDelimiter(std::string_view key, std::string_view value) {
  const bool is_delimiter =
      key.ends_with(".delim") || key.ends_with("Char") || key == "serialization.format";
  return is_delimiter && value.size() > 1 && static_cast<int8_t>(value.front()) < 0;
}

Status CheckFollowed(const Parameters& all) {
  for (const auto& [key, value] : all) {
    if (IsWideDelimiter(key, value)) {
      return Fail(ErrorKind::kUsage,
                  fmt::format("its SerDe's {} is not ASCII, which recolumn does not follow", key));
    }
    const auto* const known =
        std::ranges::find(kUnfollowed, key, [](const auto& entry) { return entry.first; });
    const bool is_harmless =
        known != kUnfollowed.end() && (EqualsIgnoringCase(value, known->second) ||
                                       EqualsIgnoringCase(value, "utf8") || value == "10");
    if ((known == kUnfollowed.end() && !key.starts_with("mapping.")) || is_harmless) continue;
    return Fail(ErrorKind::kUsage,
                fmt::format("its SerDe has the property {}, which recolumn does not follow", key));
  }
  return {};
}

}  // namespace

const Serde& TableSerdes::Of(std::string_view file) const {
  for (; !by_folder.empty() && !file.empty() && !IsTop(file); file = ParentOf(file)) {
    if (const auto found = by_folder.find(file); found != by_folder.end()) return found->second;
  }
  return usual;
}

bool TableSerdes::HasText() const {
  return usual.format == FileFormat::kText ||
         std::ranges::contains(by_folder | std::views::values, FileFormat::kText, &Serde::format);
}

FileFormat FormatNamed(std::string_view name) {
  const std::string lower = LowerCase(name);
  if (lower.contains("parquet")) return FileFormat::kParquet;
  if (lower.substr(lower.rfind('.') + 1).starts_with("orc") || lower.contains(".orc."))
    return FileFormat::kOrc;
  const bool is_text = lower == "textfile" || lower == "jsonfile" ||
                       lower == "org.apache.hadoop.mapred.textinputformat";
  return is_text || (!name.empty() && KindOf(name)) ? FileFormat::kText : FileFormat::kOther;
}

Result<TextDialect> ParseDialect(std::string_view serde_class, const Parameters& own,
                                 const Parameters& table) {
  const std::optional<Kind> kind = KindOf(serde_class);
  if (!kind)
    return Fail(ErrorKind::kUsage,
                fmt::format("its SerDe is {}, which recolumn does not know", serde_class));
  Parameters all = table;
  all.insert_range(own);
  RC_TRY(CheckFollowed(all));
  TextDialect dialect{.kind = *kind};
  const auto take = [&](const char* key, char& target) {
    if (!all[key].empty()) target = *kind == Kind::kCsv ? all[key].front() : ByteOf(all[key]);
  };
  for (const auto& [key, lines] : {std::pair(kHeaderLines, &dialect.header_lines),
                                   std::pair(kFooterLines, &dialect.footer_lines)}) {
    std::from_chars(all[key].data(), all[key].data() + all[key].size(), *lines);
    *lines = std::max(*lines, 0);
  }
  if (*kind != Kind::kDelimited) dialect.null_text.reset();
  if (*kind == Kind::kCsv) {
    dialect.separators = ",";
    dialect.quote = dialect.escape = '"';
    take("separatorChar", dialect.separators[0]);
    take("quoteChar", dialect.quote);
    take("escapeChar", dialect.escape);
    // The SerDe takes a double quote for no choice, and its library then chooses the backslash.
    if (dialect.escape == '"') dialect.escape = '\\';
  } else if (*kind == Kind::kDelimited) {
    take("serialization.format", dialect.separators[0]);
    take("field.delim", dialect.separators[0]);
    take("colelction.delim", dialect.separators[1]);  // As Hive 2 spells it.
    take("collection.delim", dialect.separators[1]);
    take("mapkey.delim", dialect.separators[2]);
    take("escape.delim", dialect.escape);
    if (all.contains("serialization.null.format"))
      dialect.null_text = all["serialization.null.format"];
  }
  return dialect;
}

SerdeEntry EntryOf(const Serde& serde) {
  const std::string io = "org.apache.hadoop.hive.ql.io.";
  SerdeEntry entry{.serde_parameters = {{"serialization.format", "1"}},
                   .table_parameters = {{"classification", FormatName(serde.format)}}};
  if (serde.format != FileFormat::kText) {
    const bool is_orc = serde.format == FileFormat::kOrc;
    entry.input_format = io + (is_orc ? "orc.OrcInputFormat" : "parquet.MapredParquetInputFormat");
    entry.output_format =
        io + (is_orc ? "orc.OrcOutputFormat" : "parquet.MapredParquetOutputFormat");
    entry.serde = io + (is_orc ? "orc.OrcSerde" : "parquet.serde.ParquetHiveSerDe");
    return entry;
  }
  const TextDialect& dialect = serde.dialect;
  const TextDialect usual;
  entry = {"org.apache.hadoop.mapred.TextInputFormat",
           io + "HiveIgnoreKeyTextOutputFormat",
           std::string(kClasses[std::to_underlying(dialect.kind)]),
           {},
           {{"classification", dialect.IsJson() ? "json" : "csv"}}};
  if (dialect.header_lines > 0)
    entry.table_parameters[kHeaderLines] = std::to_string(dialect.header_lines);
  if (dialect.footer_lines > 0)
    entry.table_parameters[kFooterLines] = std::to_string(dialect.footer_lines);
  Parameters& own = entry.serde_parameters;
  if (dialect.kind == Kind::kCsv) {
    own = {{"separatorChar", {dialect.separator()}},
           {"quoteChar", {dialect.quote}},
           {"escapeChar", {dialect.escape}}};
  } else if (dialect.kind == Kind::kDelimited) {
    own["field.delim"] = own["serialization.format"] = ByteText(dialect.separator());
    if (dialect.separators[1] != usual.separators[1])
      own["collection.delim"] = ByteText(dialect.separators[1]);
    if (dialect.separators[2] != usual.separators[2])
      own["mapkey.delim"] = ByteText(dialect.separators[2]);
    if (dialect.escape != 0) own["escape.delim"] = ByteText(dialect.escape);
    if (dialect.null_text != usual.null_text) own["serialization.null.format"] = *dialect.null_text;
  }
  return entry;
}

void ReformatParameters(Parameters& parameters, FileFormat format) {
  std::erase_if(parameters,
                [](const auto& entry) { return std::ranges::contains(kTextKeys, entry.first); });
  if (parameters.contains("serialization.format")) parameters["serialization.format"] = "1";
  if (parameters.contains("classification")) parameters["classification"] = FormatName(format);
  for (const char* key : {"spark.sql.sources.provider", "fileFormat"}) {
    if (parameters.contains(key) && !EqualsIgnoringCase(parameters[key], "hive"))
      parameters[key] = FormatName(format);
  }
}

}  // namespace recolumn
