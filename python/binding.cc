// The module recolumn._core. The Python around it turns keywords into options, and JSON into
// results.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/version.h"
#include "cli/embedded.h"
#include "storage/environment.h"

namespace recolumn {
namespace {

namespace nb = nanobind;

using Outcome = std::tuple<int, std::string, std::string>;
// As bytes, since a path need not be UTF-8.
using Values = std::vector<std::pair<std::string, std::vector<nb::bytes>>>;

Outcome OutcomeOf(cli::Transcript transcript) {
  return {transcript.status, std::move(transcript.text), std::move(transcript.json)};
}

Outcome Call(const std::string& name, const Values& given, Progress& progress, std::string python,
             int spark_socket, const cli::Approver& approve) {
  std::map<std::string, std::vector<std::string>> values;
  for (const auto& [option, texts] : given) {
    std::vector<std::string>& own = values[option];
    for (const nb::bytes& text : texts) own.emplace_back(text.c_str(), text.size());
  }
  const nb::gil_scoped_release released;
  return OutcomeOf(cli::CallCommand(name, std::move(values), progress,
                                    {std::move(python), spark_socket}, approve));
}

Outcome GlueTable(const nb::capsule& schema, std::string name, std::string location,
                  std::string format, std::vector<std::pair<std::string, std::string>> keys) {
  void* pointer = PyCapsule_GetPointer(schema.ptr(), "arrow_schema");
  if (pointer == nullptr) throw nb::python_error();
  return OutcomeOf(cli::CallGlueTable(
      static_cast<ArrowSchema*>(pointer),
      {std::move(name), std::move(location), std::move(format), std::move(keys)}));
}

std::optional<std::tuple<std::string, std::string, int64_t, int64_t>> Now(
    const Progress& progress) {
  constexpr std::array kUnits = {"files", "bytes", "rows"};
  const auto [phase, unit, done, total] = progress.Now();
  if (phase == nullptr) return std::nullopt;
  return std::tuple(phase, kUnits[static_cast<size_t>(unit)], std::min(done, total), total);
}

}  // namespace
}  // namespace recolumn

NB_MODULE(_core, module) {
  using namespace recolumn;
  // An interrupted call may outlive the interpreter.
  nanobind::set_leak_warnings(false);
  nanobind::class_<Progress>(module, "Meter")
      .def(nanobind::init<>())
      .def("cancel", &Progress::Cancel)
      .def("now", Now);
  module.def("call", Call)
      .def("glue_table", GlueTable)
      .def("forget_settings", ForgetSettings)
      .def("version", Version);
}
