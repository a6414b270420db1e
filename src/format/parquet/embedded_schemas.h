// The copies of the schema that writers leave in a footer. Readers trust them over the real one.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "format/parquet/footer.h"
#include "model/file_task.h"

namespace arrow {
class Schema;
}

namespace recolumn::parquet_format {

inline constexpr const char* kArrowSchemaKey = "ARROW:schema";

/// Null if it cannot be read.
std::shared_ptr<arrow::Schema> ReadArrowSchema(const std::string& base64);

/// The footer's key-value list for the new schema. A copy that cannot be updated is left out.
thrift::Value UpdateEmbeddedSchemas(const Footer& source, const FieldMapping& mapping,
                                    const Schema& target);

struct SchemaChange {
  const Type& stored;
  const FieldMapping& mapping;
  const Schema& target;
};

/// Each of these gives the new value, or nothing if the pair has to go.
using Updated = std::optional<std::string>;

Updated UpdateValue(const std::string& key, const std::string& value, const SchemaChange& change);
Updated UpdateArrowSchema(const std::string& base64, const SchemaChange& change);
Updated UpdateAvroSchema(const std::string& json, const SchemaChange& change);

}  // namespace recolumn::parquet_format
