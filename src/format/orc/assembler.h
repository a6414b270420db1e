// Puts a new ORC file together from copied streams and new ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "format/orc/recode.h"

namespace recolumn::orc_format {

/// What the new file has to hold.
struct Expectation {
  struct Copy {
    int64_t source_offset;
    int64_t offset;
    int64_t length;
  };
  int64_t size = 0;
  std::vector<Copy> copies;
  std::vector<std::vector<uint64_t>> fingerprints;  // By stripe, and then by recoding.
};

class Assembler {
 public:
  Assembler(const OrcFile& file, FileReader& source, const NewTypes& types, FileWriter& out,
            Progress& progress)
      : file_(file), source_(source), types_(types), out_(out), progress_(progress) {}

  Status Start();
  /// Each stripe in its turn, with one result for each recoding.
  Status AddStripe(const Stripe& stripe, std::span<const Recoded> recoded);
  /// `tail` is the source's, with any changes but those to types, stripes and statistics.
  Status Finish(Tail tail);

  const Expectation& expectation() const { return expectation_; }
  const Work& work() const { return work_; }
  int64_t data_end() const { return data_end_; }

 private:
  using NewColumns = std::map<uint64_t, const NewColumn*>;

  Status Copy(int64_t offset, int64_t length);
  Status FlushCopy();
  Status Append(std::string_view bytes);
  Status AddStreams(const Stripe& stripe, const NewColumns& made, bool is_index,
                    std::vector<Message>& entries);
  /// The source's list of one message for each column, for the new columns. Empty if it has none.
  std::vector<Message> Renumbered(std::span<const Message> stored,
                                  const std::map<uint64_t, Message>& made) const;

  const OrcFile& file_;
  FileReader& source_;
  const NewTypes& types_;
  FileWriter& out_;
  Progress& progress_;
  std::optional<Expectation::Copy> pending_;  // Neighbours are copied as one.
  std::vector<Message> stripe_entries_;
  std::vector<std::map<uint64_t, Message>> new_statistics_;  // By stripe.
  int64_t advanced_ = 0;
  int64_t data_end_ = 0;
  Expectation expectation_;
  Work work_;
};

}  // namespace recolumn::orc_format
