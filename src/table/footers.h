// Reading the footers of listed files, here or on a cluster.
#pragma once

#include "table/context.h"
#include "table/survey.h"

namespace recolumn {

/// Gives each of the survey's files its shape and rows, or else takes it out: it is gone, archived
/// or unreadable. Of the filter, only what describes text counts.
Status ReadFooters(const Context& context, const SurveyFilter& filter, Survey& survey);

/// The same by executors. The files have to come with their versions.
Status ReadFootersOnCluster(const Context& context, const SurveyFilter& filter, Survey& survey);

inline constexpr int64_t kFootersPerSparkTask = 20'000;

/// What an executor is sent. It answers with the survey.
struct SurveyJob {
  Survey survey;
  TableSerdes serdes;
  Type columns;
};

}  // namespace recolumn
