#include "database/jdbc/writing.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "database/source.h"
#include "schema/type_text.h"

namespace recolumn::database::jdbc {
namespace {

bool IsTime(const Type& type) {
  return type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp;
}

std::string SqlTypeOf(const NewTypes& types, const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return std::string(types.boolean);
    case TypeKind::kInteger:
      return std::string(type.bits == 64   ? types.big
                         : type.bits == 32 ? types.integer
                                           : types.small);
    case TypeKind::kFloating:
      return std::string(type.bits == 64 ? types.twice : types.single);
    case TypeKind::kDecimal:
      return TypeText(type);
    case TypeKind::kBinary:
      return std::string(types.binary);
    case TypeKind::kDate:
      return "DATE";
    default:
      return std::string(type.kind == TypeKind::kTimestamp ? types.timestamp : types.text);
  }
}

std::string SparkTypeOf(const Type& type) {
  if (type.kind == TypeKind::kInteger && type.bits < 32) return "int";
  return TypeText(type.kind == TypeKind::kDecimal || type.kind == TypeKind::kInteger
                      ? type
                      : FetchedType(type));
}

TableName ScratchBeside(const Session& session, const TableName& table) {
  std::random_device random;
  return {table.schema, session.Folded(fmt::format("recolumn_{:08x}{:08x}", random(), random()))};
}

}  // namespace

Result<Writing> Writing::Plan(Session& session, const TableName& name,
                              std::span<const TargetColumn> columns, ExportMode mode) {
  const Dialect& dialect = session.dialect();
  // In these databases, a name in lower case would need quotes for ever after.
  const auto spelled = [&](const std::string& text) {
    return dialect.folds == Dialect::Folds::kUp && LowerCase(text) == text ? session.Folded(text)
                                                                           : text;
  };
  Writing writing(session);
  RC_ASSIGN(const auto existing, session.Find(name));
  if (existing && mode == ExportMode::kCreate) return TableExists(session.address(), name);
  writing.exists_ = existing.has_value();
  writing.appends_ = existing && mode == ExportMode::kAppend;
  writing.name_ = existing ? existing->name : TableName{spelled(name.schema), spelled(name.name)};
  std::vector<TargetColumn> respelled(std::from_range, columns);
  for (TargetColumn& column : respelled) {
    column.name = spelled(column.name);
    writing.limits_.push_back({.column = {column.name, column.declared},
                               .has_nan = dialect.has_nan,
                               .has_empty_text = dialect.has_empty_text});
  }
  if (!existing || !writing.appends_) return writing;
  RC_ASSIGN(
      const std::vector<size_t> places,
      MatchColumns(session.address(), writing.name_, NameIndex(existing->columns), respelled));
  for (size_t i = 0; i < places.size(); ++i)
    RC_TRY(writing.Adopt(existing->columns[places[i]], writing.limits_[i]));
  return writing;
}

Status Writing::Adopt(const Column& own, Limits& limits) const {
  auto& [name, type, comment] = limits.column;
  const bool is_open = IsOpenDecimal(own.type);
  const bool is_exact_number = type.kind == TypeKind::kInteger || type.kind == TypeKind::kDecimal;
  if (!own.is_plain || (is_open && !is_exact_number) || (type.IsNested() && !own.type.IsText()))
    return FailAt(
        ErrorKind::kRefused, session_->address().shown,
        fmt::format("column {} of the table {} is {}, which might change the values unseen",
                    own.name, name_.name, own.native),
        "export to a new table, and copy the rows from there");
  name = own.name;
  limits.digits = own.digits;
  if (!is_open && !type.IsNested())
    type = own.longest > 0 ? Type{.kind = TypeKind::kVarchar, .length = own.longest} : own.type;
  return {};
}

std::string Writing::Creation(const TableName& table, bool is_waiting) const {
  std::vector<std::string> columns;
  for (const Limits& each : limits_) {
    const auto& [name, type, comment] = each.column;
    columns.push_back(fmt::format(
        "{} {}", session_->Quoted(is_waiting ? fmt::format("c{}", columns.size() + 1) : name),
        is_waiting && IsTime(type) ? "VARCHAR(40)" : SqlTypeOf(session_->dialect().types, type)));
  }
  return fmt::format("CREATE TABLE {} ({})", session_->Quoted(table), Join(columns, ", "));
}

std::string Writing::Insertion(const TableName& into) const {
  const Dialect& dialect = session_->dialect();
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Limits& each : limits_) {
    names.push_back(session_->Quoted(each.column.name));
    std::string& value = values.emplace_back(session_->Quoted(fmt::format("c{}", names.size())));
    if (IsTime(each.column.type) && !dialect.casts_text_to_times)
      value = fmt::format("CAST({} AS {})", value, SqlTypeOf(dialect.types, each.column.type));
  }
  return fmt::format("INSERT INTO {} ({}) SELECT {} FROM {}", session_->Quoted(into),
                     Join(names, ", "), Join(values, ", "), session_->Quoted(scratch_.front()));
}

Result<Json> Writing::Begin() {
  const TableName waiting = ScratchBeside(*session_, name_);
  RC_TRY(session_->Execute({Creation(waiting, /*is_waiting=*/true)}));
  scratch_.push_back(waiting);
  Json types = Json::array();
  for (const Limits& each : limits_) types.push_back(SparkTypeOf(each.column.type));
  return Json{{"table", session_->Quoted(waiting)}, {"types", std::move(types)}};
}

Status Writing::Count(int64_t rows) {
  RC_ASSIGN(const auto counted,
            session_->Rows("SELECT count(*) FROM " + session_->Quoted(scratch_.front())));
  const int64_t arrived = NumberIn(counted.at(0).at(0));
  if (arrived == rows) return {};
  return FailAt(ErrorKind::kStorage, session_->address().shown,
                fmt::format("{} were sent for {}, and {} arrived", Counted(rows, "row"), name_.name,
                            WithCommas(arrived)),
                "run again; Spark has repeated a task that had committed");
}

Status Writing::Commit() {
  if (appends_) return session_->Execute({Insertion(name_)});
  // Most databases cannot take back a CREATE or a DROP, so the new table is whole before either.
  const TableName fresh = ScratchBeside(*session_, name_);
  RC_TRY(session_->Execute({Creation(fresh, /*is_waiting=*/false)}));
  scratch_.push_back(fresh);
  RC_TRY(session_->Execute({Insertion(fresh)}));
  const std::string old_name = session_->Quoted(fresh);
  std::vector<std::string> swap;
  if (exists_) swap.push_back("DROP TABLE " + session_->Quoted(name_));
  swap.push_back(fmt::format(fmt::runtime(session_->dialect().rename), old_name,
                             session_->Quoted(name_.name), session_->Quoted(name_),
                             "N" + Literal(old_name), "N" + Literal(name_.name)));
  Status swapped = session_->Execute(swap);
  const bool has_lost_old = !swapped && exists_ && !session_->Find(name_).value_or(std::nullopt);
  if (has_lost_old)
    swapped.error().state = fmt::format(
        "the old table may be gone, and the new one is whole under the name {}", fresh.name);
  if (swapped || has_lost_old) scratch_.pop_back();
  return swapped;
}

Status Writing::Tidy() {
  for (; !scratch_.empty(); scratch_.pop_back()) {
    Status dropped = session_->Execute({"DROP TABLE " + session_->Quoted(scratch_.back())});
    if (!dropped) dropped.error().next = "drop the table " + scratch_.back().name;
    RC_TRY(dropped);
  }
  return {};
}

}  // namespace recolumn::database::jdbc
