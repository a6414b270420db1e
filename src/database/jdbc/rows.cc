#include "database/jdbc/rows.h"

#include <absl/strings/escaping.h>
#include <arrow/array/array_binary.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "database/to_arrow.h"

namespace recolumn::database::jdbc {
namespace {

class ChannelCursor final : public Cursor {
 public:
  ChannelCursor(const cluster::Channel& channel, const Source& source) : channel_(channel) {
    arrow::FieldVector fields;
    for (const SourceColumn& column : source.columns)
      fields.push_back(arrow::field(column.name, ArrowTypeOf(FetchedType(column.type))));
    schema_ = arrow::schema(std::move(fields));
  }

  [[nodiscard]] const arrow::Schema& schema() const override { return *schema_; }

  Result<std::shared_ptr<arrow::RecordBatch>> Next() override {
    RC_ASSIGN(std::string message, channel_.Receive());
    if (message.empty()) return nullptr;
    arrow::io::BufferReader bytes(arrow::Buffer::FromString(std::move(message)));
    auto batch = arrow::ipc::ReadRecordBatch(schema_, nullptr, {.use_threads = false}, &bytes);
    const arrow::Status status = batch.ok() ? (*batch)->Validate() : batch.status();
    if (!status.ok())
      return Fail(ErrorKind::kInternal, "cannot read Spark's rows: " + status.message());
    return *std::move(batch);
  }

 private:
  const cluster::Channel& channel_;
  std::shared_ptr<arrow::Schema> schema_;
};

// Empty if the target keeps the value.
std::string FaultOf(const Limits& limits, std::string_view text) {
  const TypeKind kind = limits.column.type.kind;
  if (text.empty() && !limits.has_empty_text)
    return "an empty value, which the database would make NULL";
  if (kind == TypeKind::kFloating && !limits.has_nan &&
      text.find_first_of("0123456789") == std::string_view::npos)
    return "NaN or infinity, which the database does not have";
  if (kind != TypeKind::kTimestamp || !text.contains('.')) return "";
  const std::string_view fraction = text.substr(text.find('.') + 1);
  if (static_cast<int>(fraction.find_last_not_of('0')) < limits.digits) return "";
  return fmt::format(
      "a time with more than {} digits after its seconds, which the database would round",
      limits.digits);
}

class ChannelTarget final : public Target {
 public:
  ChannelTarget(const cluster::Channel* channel, std::vector<Limits> limits)
      : channel_(channel), limits_(std::move(limits)) {}

  [[nodiscard]] bool exists() const override { return true; }
  [[nodiscard]] Type sent() const override {
    Type sent = Type::Struct({});
    for (const Limits& each : limits_)
      sent.children.push_back({each.column.name, SentType(Address::Kind::kJdbc, each.column.type)});
    return sent;
  }
  Status Begin() override { return {}; }
  Result<Rejections> Finish() override { return Rejections(); }

  Status Add(const arrow::RecordBatch& batch) override {
    const arrow::ArrayVector& columns = batch.columns();
    std::string lines;
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      lines += row == 0 ? "{" : "\n{";
      for (size_t i = 0; i < columns.size(); ++i) {
        const auto& column = static_cast<const arrow::BinaryArray&>(*columns[i]);
        if (column.IsNull(row)) continue;
        RC_ASSIGN(const std::string value, JsonOf(limits_[i], column.GetView(row)));
        fmt::format_to(std::back_inserter(lines), R"({}"c{}":{})", lines.back() == '{' ? "" : ",",
                       i + 1, value);
      }
      lines += '}';
    }
    return channel_ == nullptr || lines.empty() ? Status() : channel_->Send(lines);
  }

 private:
  static Result<std::string> JsonOf(const Limits& limits, std::string_view text) {
    std::string fault = FaultOf(limits, text);
    try {
      if (fault.empty())
        return nlohmann::json(limits.column.type.kind == TypeKind::kBinary
                                  ? absl::Base64Escape(text)
                                  : std::string(text))
            .dump();
    } catch (const nlohmann::json::type_error&) {
      fault = "text that is not UTF-8";
    }
    return Fail(ErrorKind::kRefused, fmt::format("column {} holds {}", limits.column.name, fault),
                "change those values with `recolumn alter`, or give the target another type");
  }

  const cluster::Channel* channel_;
  std::vector<Limits> limits_;
};

}  // namespace

Type FetchedType(const Type& type) {
  if (type.kind == TypeKind::kInteger) return Type::Integer(64);
  const bool is_exact = type.kind == TypeKind::kBoolean || type.kind == TypeKind::kFloating ||
                        type.kind == TypeKind::kBinary;
  return is_exact ? type : Type::Of(TypeKind::kString);
}

std::unique_ptr<Cursor> RowsFrom(const cluster::Channel& channel, const Source& source) {
  return std::make_unique<ChannelCursor>(channel, source);
}

std::unique_ptr<Target> RowsTo(const cluster::Channel* channel, std::vector<Limits> limits) {
  return std::make_unique<ChannelTarget>(channel, std::move(limits));
}

}  // namespace recolumn::database::jdbc
