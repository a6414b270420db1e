#include "table/survey.h"

#include <algorithm>
#include <utility>

#include "table/footers.h"
#include "table/guess_text.h"
#include "table/listing.h"

namespace recolumn {

Result<Survey> SurveyTable(const Context& context, const std::string& location,
                           const SurveyFilter& filter) {
  const auto& [storage, pool, progress, memory, cluster] = context;
  RC_ASSIGN(Listing listing,
            ListTable(storage, pool, progress, location, filter,
                      cluster != nullptr ? Versions::kListed : Versions::kOnOpening));
  Survey& survey = listing.survey;
  survey.files.reserve(listing.visible.size());
  for (FileEntry& entry : std::exchange(listing.visible, {}))
    survey.files.push_back({.entry = std::move(entry)});

  progress.Begin("Reading footers", Progress::Unit::kFiles, std::ssize(survey.files));
  const Status read =
      (cluster != nullptr ? ReadFootersOnCluster : ReadFooters)(context, filter, survey);
  progress.End();
  RC_TRY(read);
  std::ranges::sort(survey.unreadable, {}, [](const auto& file) { return file.entry.path; });
  std::ranges::sort(survey.archived);
  if (filter.guesses_text && survey.files.empty() && survey.managed_by.empty())
    RC_TRY(GuessText(storage, pool, progress, *filter.guesses_text, survey));
  return std::move(survey);
}

}  // namespace recolumn
