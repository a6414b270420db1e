// A table's work folder, its runs, and the right to write to them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "journal/run_folder.h"
#include "storage/storage.h"

namespace recolumn {

class Workspace {
 public:
  /// `root` is the folder of the whole table. `work_dir` is resolved, or empty for the place beside
  /// the root. Nothing is written.
  static Workspace For(Storage& storage, std::string root, const std::string& work_dir);

  const std::string& root() const { return root_; }
  const std::string& folder() const { return folder_; }

  bool IsRemote() const;

  /// Keeps other processes away from the table until this object goes, whatever their work folder.
  /// kConflict if one of them was first. A remote lock outlives its process, unless `breaks`.
  Status Acquire(bool breaks = false);
  /// The same for a folder that is about to become the table's root.
  Status LockAlso(const std::string& folder);

  /// In an object store, gives the lock, links and journals the encryption key of `object`.
  Status EncryptLike(const std::string& object) const;

  /// Oldest first, without their files. Some may belong to another root: see Link.
  Result<std::vector<RunFolder>> Runs() const;

  /// Fails, naming --work-dir, if the work folder cannot be made.
  Status CheckWritable() const;

  /// Gives the journal an id above those of `earlier`, and makes it durable.
  Result<RunFolder> Begin(Journal journal, const std::vector<RunFolder>& earlier) const;

  /// Lists a run of another table or work folder among this one's, if that can be written to.
  Status Link(const RunFolder& run) const;
  Status Unlink(const RunFolder& run) const;
  /// Whether this work folder holds the run, or a link to it.
  Result<bool> Lists(const RunFolder& run) const;

  /// The table's usual workspace has to know of an unfinished run in another work folder.
  Status Announce(const RunFolder& run) const;
  /// Undoes Announce, and removes the work folders if nothing is left in them.
  Status Conclude(const RunFolder& run) const;

 private:
  Workspace(Storage& storage, std::string root, std::string folder);

  Workspace Usual() const;
  std::string LinkTo(const RunFolder& run) const;
  Status AcquireRemote(bool breaks);
  Result<bool> IsWritable() const;
  Status MakeFolder() const;
  Status Prune() const;
  Status AddRuns(std::vector<RunFolder>& runs) const;

  Storage* storage_;
  std::string root_;
  std::string folder_;
  std::vector<std::unique_ptr<Lock>> locks_;
};

}  // namespace recolumn
