// retype TABLE "ALTER COLUMN price TYPE decimal(12,2)"
#include <iostream>

#include "api/alter.h"
#include "storage/all_storage.h"

int main(int count, char** words) {
  if (count != 3) return 2;
  const auto storage = recolumn::MakeAllStorage();
  recolumn::WorkerPool pool(4);
  recolumn::Progress progress;
  const recolumn::Context context{*storage, pool, progress};

  auto change = recolumn::PlanAlter(
      context, {.options = {.call = {.table = words[1]}}, .changes = {words[2]}});
  const auto report = change.and_then([&](auto& planned) { return planned.Apply(context); });
  if (!report) {
    std::cerr << report.error().what << '\n';
    return 2;
  }
  if (const auto refused = report->rejections.CountRefused(); refused > 0) {
    std::cerr << refused << " values cannot be converted exactly\n";
    return 1;
  }
  std::cout << "changed " << report->work.rows << " rows\n";
}
