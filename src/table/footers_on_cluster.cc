// ReadFootersOnCluster of footers.h.
#include <map>
#include <memory>
#include <set>

#include "cluster/jobs.h"
#include "format/shape_cache.h"
#include "table/footers.h"

namespace recolumn {
namespace {

class Gatherer {
 public:
  Gatherer(Storage& storage, Survey& survey) : storage_(storage), survey_(survey) {}

  Status Take(const cluster::Bundle& bundle, Survey seen) {
    std::map<std::string_view, FileVersion> unreadable;
    for (const UnreadableFile& file : seen.unreadable)
      unreadable[file.entry.path] = file.entry.version;
    const std::set<std::string_view> archived(seen.archived.begin(), seen.archived.end());
    std::map<const FileShape*, std::shared_ptr<const FileShape>> shared;
    auto next = seen.files.begin();
    for (const size_t item : bundle) {
      DataFile& file = survey_.files[item];
      if (next == seen.files.end() || next->entry.path != file.entry.path) {
        const auto found = unreadable.find(file.entry.path);
        const bool is_seen = found != unreadable.end() ? found->second == file.entry.version
                                                       : archived.contains(file.entry.path);
        if (!is_seen) RC_TRY(cluster::ConfirmChanged(storage_, file.entry));
        continue;
      }
      if (next->entry.version != file.entry.version)
        RC_TRY(cluster::ConfirmChanged(storage_, file.entry));
      auto& shape = shared[next->shape.get()];
      if (!shape) {
        RC_ASSIGN(shape, shapes_.Get(cluster::ToWire(*next->shape), [&] { return *next->shape; }));
      }
      file.entry.version = next->entry.version;
      file.shape = shape;
      file.rows = (next++)->rows;
    }
    survey_.unreadable.append_range(seen.unreadable);
    survey_.archived.append_range(seen.archived);
    return {};
  }

  void Finish() {
    std::erase_if(survey_.files, [](const DataFile& file) { return !file.shape; });
    shapes_.JoinLargeFamilies(survey_.files);
  }

 private:
  Storage& storage_;
  Survey& survey_;
  ShapeCache shapes_;
};

}  // namespace

Status ReadFootersOnCluster(const Context& context, const SurveyFilter& filter, Survey& survey) {
  const cluster::Workload work{{cluster::JobKind::kSurvey, context.memory},
                               std::vector<int64_t>(survey.files.size(), 1),
                               kFootersPerSparkTask};
  const auto make = [&](const cluster::Bundle& bundle) {
    return SurveyJob{
        {survey.location, cluster::Picked(survey.files, bundle)}, filter.serdes, filter.columns};
  };
  Gatherer gatherer(context.storage, survey);
  RC_TRY(cluster::Spread<Survey>(*context.cluster, context.progress, work, make,
                                 std::bind_front(&Gatherer::Take, &gatherer)));
  gatherer.Finish();
  return {};
}

}  // namespace recolumn
