// DescribeSqlite of source.h. Any column of SQLite may hold any value, so all are looked at.
#include <arrow/type.h>
#include <fmt/format.h>

#include <map>
#include <optional>
#include <regex>

#include "base/text.h"
#include "database/source.h"
#include "schema/type_text.h"

namespace recolumn::database {
namespace {

struct Held {
  bool integers;
  bool reals;
  bool texts;
  bool blobs;
  bool has_large_integers;  // That a double cannot hold.
  bool has_more_than_bits;
};

std::optional<Type> DeclaredType(const std::string& native, const Held& held) {
  static const std::regex kDecimal(R"((?:decimal|numeric)\w* *(\( *\d+ *(?:, *\d+ *)?\)))");
  const std::string name = LowerCase(native);
  if (std::smatch match; std::regex_match(name, match, kDecimal)) {
    if (const auto type = ParseType("decimal" + match.str(1))) return *type;
  }
  if (held.reals) return std::nullopt;
  if (name.starts_with("bool") && !held.texts && !held.has_more_than_bits)
    return Type::Of(TypeKind::kBoolean);
  if (held.integers) return std::nullopt;
  if (name == "date") return Type::Of(TypeKind::kDate);
  return name == "datetime" || name == "timestamp" ? std::optional(Type::Timestamp())
                                                   : std::nullopt;
}

// Returns a value of the kind that is fetched. The driver takes a column's type from its first
// rows.
std::string_view Choose(Held held, SourceColumn& column) {
  const std::string name = column.expression;
  const std::optional<Type> declared = DeclaredType(column.native, held);
  if (!held.integers && !held.reals && !held.texts && !held.blobs) {
    const std::string affinity = LowerCase(column.native);
    held = {.integers = affinity.contains("int") || affinity.starts_with("bool"),
            .reals =
                affinity.contains("real") || affinity.contains("floa") || affinity.contains("doub"),
            .blobs = affinity.contains("blob")};
  }
  const bool is_numeric =
      !held.texts && !held.blobs && (held.reals ? !held.has_large_integers : held.integers);
  if (is_numeric) {
    column.type = declared.value_or(held.reals ? Type::Floating(64) : Type::Integer(64));
    column.expression = held.reals ? fmt::format("CAST({} AS REAL)", name) : name;
    return held.reals ? "0.0" : "0";
  }
  column.type =
      held.blobs ? Type::Of(TypeKind::kBinary) : declared.value_or(Type::Of(TypeKind::kString));
  // CAST would print only fifteen digits of a double.
  column.expression =
      fmt::format("CAST(CASE typeof({0}) WHEN 'real' THEN quote({0}) ELSE {0} END AS {1})", name,
                  held.blobs ? "BLOB" : "TEXT");
  return held.blobs ? "x''" : "''";
}
}  // namespace

Status DescribeSqlite(Connection& connection, const SourceRequest& request, Source& source) {
  std::map<std::string, std::string> natives;
  if (source.from.empty()) {
    RC_ASSIGN(const TableName table, TableName::Parse(request.table));
    source.from = connection.Quoted(table);
    RC_ASSIGN(const auto rows,
              connection.Rows(fmt::format("SELECT name, type FROM pragma_table_xinfo({})",
                                          Literal(table.name))));
    for (const Row& row : rows) natives[row[0].value_or("")] = row[1].value_or("");
  }
  {
    RC_ASSIGN(const auto cursor,
              connection.Query(fmt::format("SELECT * FROM {} LIMIT 0", source.from)));
    for (const auto& field : cursor->schema().fields())
      source.columns.push_back(
          {field->name(), connection.Quoted(field->name()), {}, natives[field->name()]});
  }
  std::vector<std::string> questions = {"count(*)"};
  for (const SourceColumn& column : source.columns) {
    // One bit for each member of Held. Distinct powers of two add up to their union.
    questions.push_back(
        fmt::format("sum(DISTINCT CASE typeof({0}) WHEN 'real' THEN 1 WHEN 'text' THEN 2 WHEN "
                    "'blob' THEN 4 WHEN 'integer' THEN"
                    " CASE WHEN {0} IN (0, 1) THEN 8 WHEN {0} BETWEEN -(1 << 53) AND 1 << 53 THEN "
                    "16 ELSE 32 END END)",
                    column.expression));
  }
  RC_ASSIGN(const Row row, connection.OneRow(fmt::format("SELECT {} FROM {}", Join(questions, ", "),
                                                         source.from)));
  source.rows = NumberIn(row.front());
  std::vector<std::string> first_row;
  for (size_t i = 0; i < source.columns.size(); ++i) {
    const int64_t bits = NumberIn(row[i + 1]);
    const Held held{bits >= 8,       (bits & 1) != 0, (bits & 2) != 0,
                    (bits & 4) != 0, bits >= 32,      bits >= 16};
    first_row.emplace_back(Choose(held, source.columns[i]));
  }
  source.first_row = Join(first_row, ", ");
  constexpr int64_t kUsualValueBytes = 64;
  source.row_bytes = kUsualValueBytes * std::ssize(source.columns);
  return {};
}

}  // namespace recolumn::database
