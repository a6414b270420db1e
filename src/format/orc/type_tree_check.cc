#include "format/orc/type_tree_check.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/limits.h"
#include "format/orc/fields.h"

namespace recolumn::orc_format {
namespace {

constexpr int kDeepestNesting = 100;

}  // namespace

Status CheckDepth(int depth) {
  if (depth <= kDeepestNesting) return {};
  return Fail(ErrorKind::kBadInput,
              fmt::format("this ORC file nests types more than {} deep", kDeepestNesting),
              "move it out of the table");
}

Status CheckTypeTree(const Message& file_footer) {
  RC_ASSIGN(const std::vector<Message> types, file_footer.Children(footer::kTypes));
  if (std::ssize(types) > kMostColumns + 1) return TooManyColumns();
  std::unordered_map<uint64_t, int> depths;
  for (uint64_t id = 0; id < types.size(); ++id) {
    const int depth = depths[id];
    for (const uint64_t child : types[id].Numbers(type_entry::kChildren)) {
      RC_TRY(CheckDepth(depth));
      if (!depths.emplace(child, depth + 1).second) return Damaged("its types form no tree");
    }
  }
  return {};
}

}  // namespace recolumn::orc_format
