#include "cli/plan_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/text.h"

namespace recolumn::cli {
namespace {

std::string ReadersText(const ChangeOutline& outline) {
  if (outline.swaps) return "see the old files or the new ones, never a mixture";
  return outline.mixture_misleads
             ? "are not protected: files are replaced one by one, and a query meanwhile can return "
               "wrong rows"
             : "see files replaced one by one, and read that mixture correctly";
}

void PrintCatalogAlone(std::span<const CatalogAlone> groups, Console& console) {
  if (!groups.empty()) console.Detail("instead", "a change of the catalog alone would be:");
  for (const auto& [engines, outcome, certain, reason] : groups) {
    console.Detail("", fmt::format("  {}{} in {}{}{}", outcome, certain ? "" : " at worst",
                                   fmt::join(engines | std::views::transform(EngineName), ", "),
                                   reason.empty() ? "" : ": ", reason));
  }
}

Json CatalogAloneJson(std::span<const CatalogAlone> groups) {
  Json json = Json::object();
  for (const auto& [engines, outcome, certain, reason] : groups) {
    for (const Engine engine : engines)
      json[EngineName(engine)] = {{"outcome", outcome}, {"certain", certain}, {"reason", reason}};
  }
  return json;
}

Json FenceJson(const std::optional<ChangeOutline::Fence>& fence) {
  if (!fence) return nullptr;
  return {
      {"seconds", fence->seconds}, {"stops", fence->stops}, {"may_not_stop", fence->may_not_stop}};
}

}  // namespace

void PrintPlan(const ChangeOutline& outline, Console& console) {
  console.Heading("plan", Tone::kStrong, outline.location);
  for (const std::string& change : outline.changes) console.Detail("change", change);
  const std::string files = fmt::format("{} of {}", WithCommas(outline.files_to_write),
                                        Counted(outline.files_in_all, "file"));
  const Work& work = outline.estimate;
  if (outline.files_to_write == 0) {
    console.Detail(
        "files", fmt::format("none of {} needs a rewrite", Counted(outline.files_in_all, "file")));
  } else {
    console.Detail("files", outline.counts_rows
                                ? fmt::format("{}, {}", files, Counted(work.rows, "row"))
                                : "up to " + files);
    console.Detail("bytes", fmt::format("about {} copied and {} encoded",
                                        ByteSize(work.bytes_copied), ByteSize(work.bytes_encoded)));
    const std::string free =
        outline.bytes_free ? fmt::format(", {} free", ByteSize(*outline.bytes_free)) : "";
    console.Detail("space", fmt::format("about {} needed{}", ByteSize(outline.bytes_needed), free));
  }
  if (outline.requests > 0) {
    const int64_t bytes = outline.bytes_through_client;
    console.Detail("network", fmt::format("about {}{}", Counted(outline.requests, "request"),
                                          bytes > 0 ? fmt::format(", and {} through this machine",
                                                                  ByteSize(bytes))
                                                    : ""));
  }
  PrintQuarantined(outline.quarantined, console);
  if (!outline.out.empty())
    console.Detail(
        "out", outline.out + (outline.switches ? "; the table moves there, and its old files stay"
                                               : "; the table stays as it is"));
  if (!outline.catalog.empty()) console.Detail("catalog", outline.catalog);
  PrintCatalogAlone(outline.catalog_alone, console);
  if (!outline.IsEmpty()) console.Detail("work", outline.work_folder);
  if (const auto& fence = outline.fence) {
    console.Detail("fence", fmt::format("for about {:.0f} s, these refuse the table: {}",
                                        std::ceil(fence->seconds), Join(fence->stops, ", ")));
    for (const std::string& reader : fence->may_not_stop)
      console.Detail("", "not protected: " + reader);
  }
  if (outline.needs_refresh) {
    if (!outline.fence && !outline.switches) console.Detail("readers", ReadersText(outline));
    console.Detail(outline.fence ? "readers" : "",
                   "Spark sessions that have read this table need REFRESH TABLE afterwards");
  }
  if (!outline.views.empty())
    console.Detail("views", Join(outline.views, ", ") + " mention this table, and are not changed");
  for (const std::string& note : outline.notes) console.Detail("note", note);
}

Json PlanJson(const ChangeOutline& outline) {
  return {{"location", outline.location},
          {"out", outline.out.empty() ? Json() : Json(outline.out)},
          {"changes", outline.changes},
          {"files", outline.files_in_all},
          {"files_to_write", outline.files_to_write},
          {"bytes_needed", outline.bytes_needed},
          {"work_folder", outline.work_folder},
          {"catalog", outline.catalog.empty() ? Json() : Json(outline.catalog)},
          {"one_step", outline.swaps},
          {"requests", outline.requests},
          {"bytes_through_client", outline.bytes_through_client},
          {"fence", FenceJson(outline.fence)},
          {"catalog_alone", CatalogAloneJson(outline.catalog_alone)},
          {"views", outline.views},
          {"needs_refresh", outline.needs_refresh},
          {"notes", outline.notes}};
}

void PrintQuarantined(std::span<const QuarantinedFile> files, Console& console) {
  constexpr size_t kMostShown = 10;
  if (files.empty()) return;
  int64_t rows = 0;
  int64_t uncounted = 0;
  for (const QuarantinedFile& file : files) {
    rows += file.rows.value_or(0);
    uncounted += file.rows ? 0 : 1;
  }
  std::string total = fmt::format("{} with {} quarantined", Counted(std::ssize(files), "file"),
                                  Counted(rows, "row"));
  if (uncounted > 0)
    total += fmt::format(", not counting the rows of {}", Counted(uncounted, "unreadable file"));
  console.Detail("aside", total);
  for (const QuarantinedFile& file : files.first(std::min(files.size(), kMostShown))) {
    console.Detail("", fmt::format("  {}{}: {}", file.path,
                                   file.kept.empty() ? "" : ", now " + file.kept, file.reason));
  }
  if (files.size() > kMostShown) console.Detail("", "  ...; --json lists them all");
}

Json QuarantinedJson(std::span<const QuarantinedFile> files) {
  Json json = Json::array();
  for (const QuarantinedFile& file : files) {
    json.push_back({{"file", file.path},
                    {"kept", file.kept.empty() ? Json() : Json(file.kept)},
                    {"rows", file.rows ? Json(*file.rows) : Json()},
                    {"reason", file.reason}});
  }
  return json;
}

}  // namespace recolumn::cli
