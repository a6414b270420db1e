// An open ORC file: the library's reader over a FileReader, and its exceptions as errors.
#pragma once

#include <exception>
#include <memory>
#include <orc/Reader.hh>
#include <type_traits>
#include <vector>

#include "base/result.h"
#include "format/orc/tail.h"
#include "storage/storage.h"

namespace recolumn::orc_format {

struct OrcFile {
  std::unique_ptr<orc::Reader> reader;
  Tail tail;
  Calendar calendar = Calendar::kProleptic;
  bool transactional = false;
  Type schema;                           // Of an ACID file, its `row` struct.
  std::vector<const orc::Type*> leaves;  // In the order of the schema's.
};

/// May throw. Use WithOrcFile.
Result<OrcFile> OpenOrcFile(FileReader& file);

/// The error that an exception of the library, or of a read inside it, stands for.
Error ErrorOf(const std::exception& exception);

/// Runs `call`, and turns what the library throws into an error about `file`.
template <typename Call>
std::invoke_result_t<Call> Guarded(const FileReader& file, Call call) {
  try {
    return At(file.entry().path, call());
  } catch (const std::exception& exception) {
    return At(file.entry().path, std::invoke_result_t<Call>(std::unexpected(ErrorOf(exception))));
  }
}

/// Opens the file and calls `use`, whose calls to the library may throw.
template <typename Use>
std::invoke_result_t<Use, const OrcFile&> WithOrcFile(FileReader& file, Use use) {
  return Guarded(file, [&] { return OpenOrcFile(file).and_then(use); });
}

}  // namespace recolumn::orc_format
