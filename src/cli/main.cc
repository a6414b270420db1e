#include "cli/program.h"

int main(int count, char** values) {
  return recolumn::cli::RunProgram({values, static_cast<size_t>(count)});
}
