// What can go wrong when an engine reads one stored leaf as one declared leaf.
#pragma once

#include "engine/hazard.h"

namespace recolumn::engine {

/// Where a leaf stands in its file.
struct Place {
  bool is_nested = false;
  bool is_repeated = false;  // In an array or a map, where no filter reaches the reader.
  bool is_empty = false;     // Known to hold no value.
};

/// One read, to which the rules add their hazards. Those that no value of the stored type could
/// meet are left out, so that a read with no hazard needs no evidence.
struct LeafRead {
  Engine engine;
  const FileShape& file;
  const Type& stored;
  const Type& declared;
  Place place;
  Hazards hazards;

  void Scan(Outcome outcome, std::string_view reason, Condition when = {});
  void Filter(Outcome outcome, std::string_view reason, Condition when);
  /// The engine has no reader for the pair of types.
  void Refuse();

  bool IsSpark3() const { return engine < Engine::kSpark41; }
  bool IsFromSpark() const;
};

Hazards LeafHazards(LeafRead read);

void AddSparkParquetRules(LeafRead& read);
void AddSparkOrcRules(LeafRead& read);
void AddTrinoParquetRules(LeafRead& read);
void AddTrinoOrcRules(LeafRead& read);
void AddHiveParquetRules(LeafRead& read);
void AddHiveOrcRules(LeafRead& read);
void AddTextRules(LeafRead& read);

// Reasons that several readers share.
constexpr std::string_view kTimeAsNumber = "shows a date or a time as a bare count";
constexpr std::string_view kNumberAsTime = "takes a number for a count of time since 1970";
constexpr std::string_view kRawBytes = "shows the stored bytes, not the value";
constexpr std::string_view kUnsignedAsSigned = "takes unsigned integers for signed ones";
constexpr std::string_view kOutOfRangeFails = "fails on a value that the declared type cannot hold";
constexpr std::string_view kLosesDigits = "loses digits in converting to the declared type";
constexpr std::string_view kUnconvertedIsNull = "shows NULL for a value that it cannot convert";
constexpr std::string_view kNanIsNull = "shows NULL for NaN";
constexpr std::string_view kCutsText = "cuts text to the declared length";
constexpr std::string_view kDropsTimeOfDay = "drops the time of day";
constexpr std::string_view kOtherCalendar = "counts old dates in another calendar than the writer";

/// Stored bytes under a declared text or binary type, in a reader that hands them on as they are.
void AddByteRules(LeafRead& read);
/// Trino's treatment of a declared length.
void AddCutRule(LeafRead& read);
/// Hive's treatment of a declared length, for a value that it prints.
void AddPrintedCutRule(LeafRead& read);

/// What ORC's Java library does to a value that it converts to a number or a boolean. False if it
/// leaves the value alone or refuses the pair.
bool AddOrcNumberRules(LeafRead& read);

/// Spark's treatment of a declared char.
void AddSparkCharRule(LeafRead& read);
/// Timestamps in an engine that keeps so many fractional digits.
void AddRoundingRule(LeafRead& read, int digits);
/// Dates and timestamps in a reader that knows only the proleptic calendar.
void AddProlepticRule(LeafRead& read);
/// The negative nanoseconds that Arrow puts into ORC files, which Java's readers do not expect.
void AddArrowFractionRule(LeafRead& read, Outcome outcome);

}  // namespace recolumn::engine
