// The survey's look at a footer. It runs for every file of a table, so it builds no tree.
#include "format/parquet/describe.h"

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "format/parquet/footer.h"
#include "format/parquet/skimmer.h"

namespace recolumn::parquet_format {
namespace {

using Wire = Skimmer::Wire;

// Keeps sums over a table from overflowing, whatever a damaged footer claims.
constexpr int64_t kMostRows = int64_t{1} << 40;

// What statistics say of a leaf's values. Over several row groups, the highest holds.
constexpr char kNoValues = '0';
constexpr char kModern = '1';
constexpr char kModernUnlessMillis = '2';
constexpr char kAnyValues = '3';

struct Glance {
  std::string_view schema;  // Still encoded.
  int64_t rows = 0;
  std::string extents;  // One for each leaf.
  size_t narrowest_group = SIZE_MAX;
  std::string_view created_by;
  KeyValues pairs;
  bool encrypted = false;
};

// The walk does not know a leaf's type, so it reads every minimum as a date or a timestamp.
char ExtentOf(std::string_view min) {
  constexpr int64_t kDaysFrom1900 = 25'567;
  constexpr int64_t kMillisFrom1900 = kDaysFrom1900 * 86'400'000;
  if (min.size() == sizeof(int32_t)) {
    int32_t days = 0;
    std::memcpy(&days, min.data(), sizeof(days));
    return days >= -kDaysFrom1900 ? kModern : kAnyValues;
  }
  int64_t ticks = 0;
  if (min.size() != sizeof(ticks)) return kAnyValues;
  std::memcpy(&ticks, min.data(), sizeof(ticks));
  if (ticks >= -kMillisFrom1900) return kModern;
  return ticks >= -kMillisFrom1900 * 1000 ? kModernUnlessMillis : kAnyValues;
}

char ReadExtent(Skimmer& skimmer, Wire chunk_wire) {
  int64_t levels = -1;
  int64_t nulls = 0;
  char extent = kAnyValues;
  const auto in_statistics = [&](FieldId id, Wire wire) {
    const bool is_min = id == statistics::kMin || id == statistics::kLegacyMin;
    if (is_min) extent = ExtentOf(skimmer.Bytes(wire));
    if (id == statistics::kNulls) nulls = skimmer.Integer(wire);
    return is_min || id == statistics::kNulls;
  };
  const auto in_meta = [&](FieldId id, Wire wire) {
    if (id == chunk_meta::kValues) levels = skimmer.Integer(wire);
    if (id == chunk_meta::kStatistics) skimmer.Fields(wire, in_statistics);
    return id == chunk_meta::kValues || id == chunk_meta::kStatistics;
  };
  skimmer.Fields(chunk_wire, [&](FieldId id, Wire wire) {
    if (id == column_chunk::kMeta) skimmer.Fields(wire, in_meta);
    return id == column_chunk::kMeta;
  });
  return levels == nulls ? kNoValues : extent;
}

void ReadGroup(Skimmer& skimmer, Wire group_wire, Glance& glance) {
  size_t width = 0;
  const auto read_chunk = [&](Wire chunk, size_t leaf) {
    width = leaf + 1;
    if (leaf == glance.extents.size()) glance.extents += kNoValues;
    glance.extents[leaf] = std::max(glance.extents[leaf], ReadExtent(skimmer, chunk));
  };
  skimmer.Fields(group_wire, [&](FieldId id, Wire wire) {
    if (id == row_group::kColumns) skimmer.Elements(wire, read_chunk);
    if (id == row_group::kRows) {
      glance.rows += std::clamp<int64_t>(skimmer.Integer(wire), 0, kMostRows - glance.rows);
    }
    return id == row_group::kColumns || id == row_group::kRows;
  });
  glance.narrowest_group = std::min(glance.narrowest_group, width);
}

void ReadPair(Skimmer& skimmer, Wire pair_wire, KeyValues& pairs) {
  std::string_view key;
  std::string_view value;
  skimmer.Fields(pair_wire, [&](FieldId id, Wire wire) {
    if (id == key_value::kKey) key = skimmer.Bytes(wire);
    if (id == key_value::kValue) value = skimmer.Bytes(wire);
    return id == key_value::kKey || id == key_value::kValue;
  });
  if (DecidesShape(key)) pairs[std::string(key)] = value;
}

void ReadFooter(Skimmer& skimmer, Glance& glance) {
  skimmer.Fields(Wire::kStruct, [&](FieldId id, Wire wire) {
    switch (id) {
      case file_meta::kSchema: {
        if (wire != Wire::kList) return false;
        const char* const start = skimmer.position();
        skimmer.Skip(wire);
        glance.schema = {start, skimmer.position()};
        return true;
      }
      case file_meta::kRowGroups:
        skimmer.Elements(wire, [&](Wire item, size_t) { ReadGroup(skimmer, item, glance); });
        return true;
      case file_meta::kKeyValues:
        skimmer.Elements(wire, [&](Wire item, size_t) { ReadPair(skimmer, item, glance.pairs); });
        return true;
      case file_meta::kCreatedBy:
        glance.created_by = skimmer.Bytes(wire);
        return true;
      case file_meta::kEncryption:
        glance.encrypted = true;
        return false;
      default:
        return false;
    }
  });
}

Result<FileShape> ShapeOf(const FileReader& file, Glance& glance) {
  // Counted first, since an element of one byte takes a hundred in a tree.
  int64_t count = 0;
  Skimmer counter(glance.schema);
  counter.Elements(Skimmer::Wire::kList, [&](Skimmer::Wire wire, uint64_t /*index*/) {
    counter.Skip(wire);
    ++count;
  });
  if (count > kMostColumns + 1) return At(file.entry().path, Result<FileShape>(TooManyColumns()));
  thrift::Value elements;
  const auto read = [&](thrift::Cursor& at) { elements = thrift::Read(at, thrift::Kind::kList); };
  if (!thrift::Walk(glance.schema, read)) return Damaged(file, "its footer has no schema");
  const Calendars calendars = CalendarsOf(glance.pairs);
  RC_ASSIGN(Schema schema, At(file.entry().path, ReadSchema(elements.items, calendars)));
  const size_t leaves = schema.leaves.size();
  if (glance.extents.size() > leaves || glance.narrowest_group < leaves) {
    return Damaged(file, "a row group does not fit the schema");
  }
  return FileShape{.format = FileFormat::kParquet,
                   .schema = std::move(schema.type),
                   .writer = std::string(glance.created_by),
                   .writer_zone = WriterZoneOf(glance.pairs),
                   .spark_schema = glance.pairs[std::string(kSparkSchemaKey)],
                   .calendar = calendars.usual,
                   .int96_calendar = calendars.int96,
                   .names_calendar = glance.pairs.contains(kHiveProlepticKey)};
}

// Goes through the leaves below `parent`, of which the first has the number `leaf`.
void AddFacts(const Type& parent, std::string_view extents, size_t& leaf, LeafFacts& facts) {
  for (const Field& child : parent.children) {
    const Type& type = child.type;
    if (type.IsNested()) {
      AddFacts(type, extents, leaf, facts);
      continue;
    }
    const char extent = leaf < extents.size() ? extents[leaf] : kNoValues;
    if (extent == kNoValues) facts.null_leaves.push_back(leaf);
    const bool is_dated = type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp;
    if (is_dated && extent <= (type.precision > 3 ? kModernUnlessMillis : kModern)) {
      facts.modern_leaves.push_back(leaf);
    }
    ++leaf;
  }
}

// All that ShapeOf looks at.
std::string KeyOf(const Glance& glance) {
  constexpr size_t kUsualRest = 128;
  std::string key;
  key.reserve(glance.schema.size() + kUsualRest);
  const auto add = [&](std::string_view part) {
    key.append(std::to_string(part.size())).append(1, ':').append(part);
  };
  add(glance.schema);
  add(std::to_string(glance.narrowest_group));
  add(std::to_string(glance.extents.size()));
  add(glance.created_by);
  for (const auto& [name, value] : glance.pairs) {
    add(name);
    add(value);
  }
  return key;
}

}  // namespace

Result<FileDescription> Describe(FileReader& file, std::string tail, ShapeCache& shapes) {
  RC_ASSIGN(const std::string bytes, ReadFooterBytes(file, std::move(tail)));
  Glance glance;
  Skimmer skimmer(bytes);
  ReadFooter(skimmer, glance);
  if (skimmer.failed()) return Damaged(file, "its footer cannot be read");
  if (glance.encrypted) return Encrypted(file);

  const auto facts_of = [&](const Type& schema) {
    LeafFacts facts;
    size_t leaf = 0;
    AddFacts(schema, glance.extents, leaf, facts);
    return facts;
  };
  RC_ASSIGN(auto shape, shapes.Get(KeyOf(glance), [&] { return ShapeOf(file, glance); }, facts_of));
  return FileDescription{std::move(shape), glance.rows};
}

}  // namespace recolumn::parquet_format
