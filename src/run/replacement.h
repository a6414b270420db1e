// Putting one file in another's place, in steps that are safe to repeat.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "journal/run_folder.h"
#include "table/context.h"

namespace recolumn {

/// Paths start at a base folder: see PathFrom. One of `from` and `to` may have none.
struct Replacement {
  FileEntry from;
  FileEntry to;
  FileEntry content;  // Absolute. The file of the work folder that `to` is made from.
  bool is_companion = false;
  FileEntry owner;  // A companion is put in place only beside this file, if it names one.
};

/// Publishing a run, and undoing it.
enum class Direction { kForward, kBackward };

Replacement ReplacementOf(const RunFolder& run, const JournalEntry& entry, Direction direction);
std::vector<Replacement> ReplacementsOf(const RunFolder& run, Direction direction);

/// Checksums go before their files, and come back after them.
inline constexpr int kReplacementPhases = 3;
int PhaseOf(const Replacement& replacement);
Result<bool> FitsItsOwner(Storage& storage, const std::string& base,
                          const Replacement& replacement);

enum class Standing {
  kPending,
  kHalfDone,  // The new content has yet to get its name.
  kDone,
  kOvertaken,  // Another writer replaced or removed the file.
};

Result<Standing> StandingOf(Storage& storage, const std::string& base,
                            const Replacement& replacement);

/// For a file system with no links: makes the copies beforehand, so that ReplaceAll only renames.
Status DraftAll(const Context& context, const std::string& base,
                std::span<const Replacement> replacements);

/// Carries out those that are pending, durably. No file is ever missing or there twice, and no
/// checksum stands beside the wrong file.
Status ReplaceAll(const Context& context, const std::string& base,
                  std::span<const Replacement> replacements);

/// Syncs those of the folders that exist.
Status SyncFolders(const Context& context, const std::set<std::string>& folders);

}  // namespace recolumn
