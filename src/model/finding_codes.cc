#include "model/finding_codes.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "base/text.h"

namespace recolumn {
namespace {

using enum FindingCode;

std::vector<Explanation> TypeFindings() {
  return {
      {kTypeConflict,
       "S101",
       "Files disagree on a column's type",
       "The files hold one column in types that no single type covers exactly, such as bigint and "
       "double, or a number and text.",
       "Whichever type is declared, engines fail on some of the files or change their values.",
       "Choose the type with `alter TABLE \"ALTER COLUMN c TYPE t\"`. Values that would not "
       "survive are refused, and nothing changes.",
       {}},
      {kUnmappedType,
       "S102",
       "A stored type has no Hive type",
       "The files hold a type that a catalog cannot declare without changing its meaning, such as "
       "a time of day, a duration or a decimal of more than 38 digits.",
       "Engines refuse the column, or show its raw numbers or bytes.",
       "Convert the column with the `alter` that the finding prints.",
       {{"Trino", "Unsupported Trino column type … for Parquet column …"},
        {"Spark", "SchemaColumnConvertNotSupportedException"}}},
      {kTypeMismatch,
       "S103",
       "A column's stored type is not the declared one",
       "The type lives in every file as well as in the catalog. ALTER TABLE changed only the "
       "catalog, or a job wrote another type.",
       "It depends on the engine, the pair of types and the values: an error, NULLs, or wrong "
       "values with no error. Pairs that every chosen engine reads correctly are a note.",
       "`repair TABLE` converts that column in the drifted files. If the files are right, `alter "
       "TABLE \"ALTER COLUMN c TYPE t\"` declares their type instead.",
       {{"Spark 3",
         "Parquet column cannot be converted in file … Column: …, Expected: …, Found: …"},
        {"Spark 4",
         "[FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH] Encountered error while reading "
         "file …"},
        {"Spark", "SchemaColumnConvertNotSupportedException"},
        {"Trino", "Unsupported Trino column type … for Parquet column …"},
        {"Spark", "ORC does not support type conversion from file type … to reader type …"},
        {"Trino",
         "HIVE_BAD_DATA: Malformed ORC file. Cannot read SQL type … from ORC stream … of type …"},
        {"Spark", "UnsupportedOperationException: …PlainValuesDictionary"},
        {"Spark", "Wrong value class … for … leaf"},
        {"Trino", "Malformed Parquet file. Corrupted statistics for column …"},
        {"Athena, as reported",
         "HIVE_BAD_DATA: Field …'s type … in parquet is incompatible with type … defined in table "
         "schema"}}},
      {kOverflow,
       "S104",
       "Values do not fit the declared type",
       "Files hold values that the declared type cannot: a number out of range, a fraction, a text "
       "that is too long or is no number.",
       "Engines fail, or return NULL or a cut or wrapped value. A plain `repair` refuses, since no "
       "exact conversion exists.",
       "Declare a type that holds the values, with `alter`. `repair --on-invalid null` keeps the "
       "declared type and gives those values up.",
       {{"Trino", "ArithmeticException: integer overflow"},
        {"Trino", "ArithmeticException: Value … exceeds … range"},
        {"Trino", "Cannot cast DECIMAL… to DECIMAL…"},
        {"Trino", "Cannot read parquet … value … as DECIMAL…"},
        {"Trino", "Malformed ORC file. Decoded value out of range for a … number"},
        {"Trino", "Malformed ORC file. Decimal does not fit long"}}},
      {kMisreadForm,
       "S105",
       "An engine misreads the way a column is stored",
       "The declared type is the right one, but the files store it in a form that some engine does "
       "not handle: unsigned integers, nanosecond timestamps and the like.",
       "That engine fails or returns wrong values, while others read the column correctly.",
       "`repair TABLE` stores the same values in the declared type's usual form.",
       {{"Spark 3",
         "Parquet column cannot be converted in file … Expected: timestamp, Found: INT64"},
        {"Spark 4", "Expected Spark type timestamp, actual Parquet type INT64"},
        {"Spark", "IllegalArgumentException: nanos > 999999999 or < 0"},
        {"Trino", "Malformed ORC file. Nanos field of timestamp is out of range"}}},
      {kRoundedTime,
       "S106",
       "Timestamps are finer than an engine shows",
       "The files hold more digits of a second than the engine's timestamps have. Trino and Athena "
       "default to milliseconds, and Spark keeps microseconds.",
       "That engine rounds or cuts the extra digits. The files lose nothing.",
       "None is needed. In Trino, hive.timestamp-precision shows more digits.",
       {}},
      {kVoidColumn,
       "S107",
       "No file gives a column a type",
       "The column holds only NULLs and has the null type in every file, as pandas and Arrow write "
       "a column with no values.",
       "Its type is a guess: string. A later file with real values may disagree.",
       "Set the intended type with `alter TABLE \"ALTER COLUMN c TYPE t\"`.",
       {}},
      {kLargeDouble,
       "S108",
       "Doubles are too large to be exact integers",
       "A column that is an integer elsewhere is stored as double, with values of 2^53 or more. "
       "pandas does this to an integer column that has a NULL.",
       "Above 2^53 a double skips integers, so the writer may have changed these values already. A "
       "conversion keeps them as they are now.",
       "Compare the values with their source, and write those files again if they differ.",
       {}},
      {kCalendar,
       "S109",
       "Old dates depend on the calendar",
       "Spark 2 and Hive 3 count days before 1582-10-15 in the Julian calendar, and footer keys "
       "such as org.apache.spark.legacyDateTime say so. Other writers use the Gregorian calendar "
       "throughout.",
       "A reader that ignores the keys shifts such dates by days, and timestamps before 1900 by "
       "minutes. Spark 3 refuses them in files from other writers. A tool that merges the files or "
       "drops the keys shifts them for good.",
       "Keep the footer keys, as recolumn does. For other writers' files, set Spark's "
       "`spark.sql.parquet.datetimeRebaseModeInRead` and `int96RebaseModeInRead`. To have one "
       "calendar, read the files with Spark 3 or later and write them again in CORRECTED mode.",
       {{"Spark 3",
         "SparkUpgradeException: …You may get a different result due to the upgrading to Spark"},
        {"Spark 3", "[INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME]"}}},
      {kWriterZones,
       "S110",
       "Files were written in different time zones",
       "Hive records its time zone in each file (writer.time.zone), and readers that know the key "
       "use it to get the wall-clock time back. These files record different zones.",
       "Readers that ignore the key see the files' timestamps shifted by different amounts.",
       "Keep the key, as recolumn does, and do not merge the files as they are. Run all writers in "
       "one zone.",
       {}},
  };
}

std::vector<Explanation> NameFindings() {
  return {
      {kMissingColumn,
       "N201",
       "Files lack a declared column",
       "The column was added to the table after these files were written.",
       "It reads as NULL in their rows, which is correct.",
       "None is needed.",
       {}},
      {kExtraColumn,
       "N202",
       "Files hold a column that the table lacks",
       "The column was dropped from the catalog only, or a writer added it and nobody declared it.",
       "Queries do not see it. Its data still takes space, and comes back if the name is declared "
       "again.",
       "`crawl LOCATION --into TABLE` declares it. `alter TABLE \"DROP COLUMN c\"` removes its "
       "data.",
       {}},
      {kProbableRename,
       "N203",
       "A column was probably renamed",
       "Files lack a declared column, and in its place hold one of a fitting type that the table "
       "does not declare. A rename in the catalog alone does this.",
       "Engines that match columns by name return NULL for every value, with no error.",
       "`alter TABLE \"RENAME COLUMN old TO new\"` renames it in the files. If the two are "
       "unrelated, drop or declare the old one.",
       {}},
      {kReadByPosition,
       "N204",
       "Readers by position take the wrong column",
       "The files' columns are not in the declared order, after a drop, a move or an insertion in "
       "the catalog alone. Trino and Athena match ORC columns by position, and so does Spark when "
       "they are named _col0, _col1 and so on.",
       "Those engines show a neighbour's values, or fail if its type differs.",
       "Declare the columns in the files' order, or have the engine match names: "
       "orc.column.index.access=false in Athena, hive.orc.use-column-names=true in Trino.",
       {{"Spark", "ORC does not support type conversion from file type … to reader type …"},
        {"Trino",
         "HIVE_BAD_DATA: Malformed ORC file. Cannot read SQL type … from ORC stream … of type …"}}},
      {kCaseClash,
       "N205",
       "Two names differ only in letter case",
       "One file holds two fields such as val and VAL. Catalogs and engines ignore letter case.",
       "Engines fail, or return one of the two for both.",
       "Rename one with the `alter` that the finding prints.",
       {{"Spark", "Found duplicate field(s) … in case-insensitive mode"},
        {"Trino", "HIVE_CANNOT_OPEN_SPLIT: … Multiple entries with same key: …"}}},
      {kUnparsableName,
       "N206",
       "A field's name cannot stand in a type string",
       "Catalogs keep a struct as text such as struct<a:int>, with no way to quote a name. A field "
       "named a/b or c:d breaks that text.",
       "Engines cannot parse the column's type, and refuse the whole table.",
       "Rename the field with the `alter` that the finding prints.",
       {{"Spark and Trino", "Error: … expected at the position … of 'struct<…' but … is found"}}},
      {kStaleTableCopy,
       "N207",
       "Spark's copy of the table's schema is stale",
       "Spark keeps its own schema in the table parameter spark.sql.sources.schema, whole or in "
       "parts. A change made through Hive, Athena or Glue leaves that copy behind.",
       "For a data source table Spark believes the copy, and so misses columns or reads them as "
       "another type. For a Hive table it falls back to the catalog's lower-case names.",
       "`repair TABLE` brings the copy up to date.",
       {}},
      {kStaleFooterCopy,
       "N208",
       "Spark's copy of a file's schema is stale",
       "Spark writes its schema into each Parquet footer, as "
       "org.apache.spark.sql.parquet.row.metadata. A tool changed the columns and kept that key.",
       "When Spark reads the files by path it believes the copy, and fails or returns NULLs.",
       "Read with a declared schema, or write the files again without the key.",
       {}},
      {kKeyInFile,
       "N209",
       "Files hold a partition key as a column",
       "The writer put the key both in the folder's name and in the file.",
       "Engines take the folder's value and ignore the file's. A definition that lists the name "
       "twice is refused.",
       "None is needed. Declare the name only as a partition key.",
       {}},
      {kLetterCase,
       "N210",
       "A name's letter case differs between the table and files",
       "Engines ignore letter case in most places, but not in all.",
       "The engines that the finding names return NULL, or lose rows to a filter.",
       "Spell the name the same way in the table and in every file, best in lower case.",
       {}},
      {kPlaceholderNames,
       "N211",
       "ORC files have placeholders for names",
       "Old versions of Hive wrote _col0, _col1 and so on, and kept the real names only in the "
       "catalog.",
       "Engines match such columns by position, so any names work if their order is right.",
       "Put the real names into the definition that `crawl` prints.",
       {}},
      {kStalePartition,
       "N212",
       "A partition declares other columns than its table",
       "A metastore keeps a list of columns for each partition. ALTER TABLE without CASCADE, and "
       "every update through Glue, changes only the table's.",
       "Spark goes by the table. Trino and Athena read the files in the partition's types and then "
       "convert: they refuse some pairs, and for others a filter fails or loses rows.",
       "`repair TABLE` gives the partitions, and any drifted file, the table's columns.",
       {{"Trino and Athena",
         "HIVE_PARTITION_SCHEMA_MISMATCH: There is a mismatch between the table and partition "
         "schemas"}}},
      {kSpacesInType,
       "N213",
       "A type string has spaces",
       "Glue stores a type as it is typed, such as decimal(10, 2).",
       "Trino cannot parse the type, and refuses the whole table.",
       "`repair TABLE` takes the spaces out.",
       {}},
      {kLateFile,
       "N214",
       "Files have the names from before a run",
       "A run renamed a column, and a writer that has not heard of it goes on with the old schema.",
       "Engines look for the new name, and show NULL or another column's values with no error.",
       "`repair TABLE` gives the files that run's changes. Bring the writer up to date too.",
       {}},
  };
}

std::vector<Explanation> LayoutFindings() {
  return {
      {kUnreadableFile,
       "L301",
       "A file is empty, cut or foreign",
       "Engines read every file whose name does not start with _ or a dot. This one is neither "
       "Parquet nor ORC, or its writer died before the footer.",
       "Queries that reach the file fail. An empty file is skipped by Spark and Trino, but stops "
       "most libraries.",
       "`repair TABLE --quarantine` moves it into the work folder.",
       {{"Spark", "… is not a Parquet file"},
        {"Spark", "Malformed ORC file … Invalid postscript"},
        {"Trino", "HIVE_BAD_DATA: Malformed Parquet file. Expected magic number: PAR1 got: …"},
        {"Trino", "HIVE_BAD_DATA: Malformed ORC file. Invalid postscript"},
        {"Trino", "… is not a valid Parquet File"}}},
      {kEncryptedFile,
       "L302",
       "A file is encrypted",
       "The file uses Parquet's or ORC's own encryption.",
       "Engines without the keys fail. recolumn can neither check nor change the file.",
       "Give the engines the keys, or write the file again without encryption.",
       {{"Spark", "Trying to read file with encrypted footer. No keys available"},
        {"Trino", "Malformed Parquet file. Expected magic number: PAR1 got: PARE"}}},
      {kOtherFormat,
       "L303",
       "Files are not in the declared format",
       "The table says Parquet and files are ORC, or the reverse.",
       "Queries that reach those files fail.",
       "Declare the files' format, or move the odd files to a table of their own.",
       {{"Spark", "… is not a Parquet file"},
        {"Spark", "Malformed ORC file … Invalid postscript"},
        {"Trino", "HIVE_BAD_DATA: Malformed Parquet file. Expected magic number: PAR1 got: …"},
        {"Trino", "HIVE_BAD_DATA: Malformed ORC file. Invalid postscript"}}},
      {kTwinFolders,
       "L304",
       "Two folders spell one partition",
       "Folders such as p=a b and p=a%20b, or month=1 and month=01 for a number, mean the same "
       "value.",
       "A catalog holds one location for a value, so the other folder's rows are missed. Reading "
       "by path returns both.",
       "Move the files into one of the folders.",
       {}},
      {kMisplacedFile,
       "L305",
       "Folders do not fit the partition keys",
       "Files lie above the partitions, or in folders whose keys are not the table's, in its "
       "order.",
       "No partition covers them, so their rows are missed. Spark fails on a Hive table that "
       "declares no keys and has key=value folders.",
       "Move the files into key=value folders, or declare the keys that the folders have.",
       {{"Spark", "Converted table has … columns, but source Hive table has … columns"}}},
      {kBadPartitionValue,
       "L306",
       "A partition value is not of the key's type",
       "A folder such as day=latest lies under a key declared as date.",
       "Trino and Athena fail on the table. Spark refuses to add the partition.",
       "Rename the folder, or declare the key as string.",
       {{"Trino", "HIVE_INVALID_PARTITION_VALUE: Invalid partition value … partition key: …"}}},
      {kSubfolder,
       "L307",
       "Files lie in subfolders",
       "Files lie below the table's or a partition's folder, as in HIVE_UNION_SUBDIR_1, which Hive "
       "on Tez makes for UNION ALL.",
       "Spark and Trino miss their rows by default, with no error. Athena reads them.",
       "Move the files up. If the folders are partitions, as in 2023/05/01, name their keys to "
       "`crawl`.",
       {}},
      {kBuckets,
       "L308",
       "File names do not fit the buckets",
       "In a bucketed table a file's name gives its bucket. These names give none, or one beyond "
       "the declared count.",
       "Engines fail, or skip rows when they filter or join on the bucket columns.",
       "Declare the count that the files were written with, or remove CLUSTERED BY.",
       {}},
      {kLink,
       "L309",
       "The table holds a symbolic link",
       "A file or folder below the table's root is a symbolic link.",
       "Engines follow it. recolumn does not: what it points to is not checked, and changes to the "
       "table are refused.",
       "Replace the link with what it points to, or check that as a table of its own.",
       {}},
      {kManagedTable,
       "L310",
       "Another system manages the files",
       "The location belongs to Iceberg, Delta Lake, Hudi, Hive ACID or a Spark streaming sink, "
       "whose own metadata says which files and rows count.",
       "Read as a plain table, it shows deleted and uncommitted rows. recolumn refuses to change "
       "it.",
       "Read and change the table through that system.",
       {}},
      {kNoData,
       "L311",
       "The location is missing or empty",
       "The table's folder does not exist or holds no data file. A relative LOCATION starts at the "
       "folder of the SQL file.",
       "Queries return no rows. If the folder is missing Trino fails, and so does Spark on a Hive "
       "table with no partitions.",
       "Correct the LOCATION, unless the table is new.",
       {{"Spark 3.3", "Path does not exist: …"},
        {"Spark", "[PATH_NOT_FOUND] Path does not exist: …"},
        {"Trino", "HIVE_FILE_NOT_FOUND: Partition location does not exist: …"}}},
      {kEmptyPartition,
       "L312",
       "A registered partition has no files",
       "The catalog gives a partition a location that is missing or holds no data file. Its files "
       "were moved or deleted, or have yet to arrive.",
       "Spark shows the partition with no rows. Trino fails if the folder is missing.",
       "Correct the partition's LOCATION, or drop the partition.",
       {{"Trino", "HIVE_FILE_NOT_FOUND: Partition location does not exist: …"}}},
      {kSharedFolder,
       "L313",
       "Two partitions share a folder",
       "The catalog gives several partitions one location, as an alias such as day=latest does.",
       "A query over all of them returns the folder's rows once for each.",
       "Drop all but one of the partitions, unless every query picks one.",
       {}},
      {kPartitionFormat,
       "L314",
       "A partition declares another format than its table",
       "The table's format was changed after the partition was made.",
       "Spark reads every file in the table's format, and fails. Trino and Athena go by the "
       "partition's. `repair` leaves such a partition alone.",
       "Write the partition again in the table's format, and SET FILEFORMAT on it.",
       {{"Spark", "… is not a Parquet file"}}},
      {kUnregisteredFolder,
       "L315",
       "Files lie outside the registered partitions",
       "A job wrote a folder and nobody added its partition, or a partition was dropped and its "
       "files stayed.",
       "Engines read only the partitions that the metastore lists, and miss these rows with no "
       "error. The files' columns are not checked.",
       "`crawl LOCATION --into TABLE` registers the folders. If their rows are not wanted, move "
       "them out of the table.",
       {}},
      {kFence,
       "L316",
       "A run's fence stands on the table",
       "recolumn fences a table while its files and partitions change. That run is under way, or "
       "was cut off.",
       "Engines refuse the table, as a half-changed one could return wrong rows.",
       "Wait for the run. If it has stopped, `resume TABLE` finishes it and `rollback TABLE` "
       "undoes it.",
       {{"Trino", "Table … is offline: recolumn run … is changing this table"},
        {"Spark", "Failed to find the data source: recolumn.ThisTableIsBeingChanged"}}},
      {kArchived,
       "L317",
       "Objects are archived",
       "A lifecycle rule moved data files to GLACIER, DEEP_ARCHIVE or an archive tier.",
       "S3 refuses to read them, so queries fail. By its documentation, Athena skips them with no "
       "error. recolumn can neither check nor change them.",
       "Restore the objects and copy them to a class that can be read, or move them out of the "
       "table.",
       {{"S3", "InvalidObjectState"}}},
  };
}

std::vector<Explanation> TextFindings() {
  return {
      {kTransactional,
       "L318",
       "Only some engines follow Hive's transactions",
       "The table's rows are its base and delta files, less the deletes, of the writes that the "
       "metastore counts as committed.",
       "Spark and Athena do not ask. They fail, show no rows, or show deleted and uncommitted "
       "ones.",
       "Read the table with Hive or Trino, or have Hive copy its rows to a plain table.",
       {}},
      {kSmallFiles,
       "L319",
       "Many files are small",
       "A folder has 32 or more files of less than 16 MiB, as frequent loads and jobs with many "
       "tasks leave them.",
       "Queries spend their time listing and opening files.",
       "`compact` merges them.",
       {{"Athena", "SlowDown: Please reduce your request rate"}}},
      {kHugeFiles,
       "L320",
       "Files are huge",
       "A file has more than 1 GiB, as a job with one task leaves it.",
       "Few tasks share the work, and one that reads a whole row group may run out of memory.",
       "`compact` splits them.",
       {}},
      {kSkew,
       "L321",
       "Partitions are skewed",
       "A partition has ten times the bytes of the median one, or more.",
       "A job with a task for each partition waits for that one.",
       "`inspect` draws the sizes. `compact` gives the partition files of even size; another key "
       "would spread the rows.",
       {}},
      {kMisspelledValue,
       "T401",
       "A value is not spelled as its type needs",
       "A SerDe knows one spelling for each type. This field has another, holds no such value, "
       "does not fit the type, or is not UTF-8.",
       "LazySimpleSerDe shows NULL, or cuts and rounds the value. The JSON SerDes mostly fail.",
       "`repair` spells anew what has one meaning, and names the option that settles the rest. Or "
       "declare a type that holds the values.",
       {{"Athena", "HIVE_BAD_DATA: Error parsing field value … for field …"},
        {"Hive", "JsonParseException: Current token (VALUE_STRING) not numeric"}}},
      {kFieldCount,
       "T402",
       "A line has another number of fields",
       "A value holds the separator or a line break, or the file has fields that no column "
       "declares.",
       "Fields go to columns by position. Those after the fault shift, the last are lost or NULL, "
       "and no engine complains.",
       "Mend the lines at their source. If every line has more fields, `crawl LOCATION --into "
       "TABLE` declares them.",
       {}},
      {kQuoting,
       "T403",
       "Quotes or backslashes are not read as they are meant",
       "LazySimpleSerDe knows no quotes. OpenCSVSerde takes every quote, and by default every "
       "backslash, for punctuation.",
       "Values show their quotes, lose characters, or shift into the next column.",
       "For quoted fields, declare OpenCSVSerde, as `crawl` does. For backslashes, set its "
       "escapeChar to a character that no value holds. Or `convert` the table.",
       {{"Hive", "Un-terminated quoted field at end of CSV line"}}},
      {kLineBreak,
       "T404",
       "A field holds a line break",
       "CSV allows that between quotes, but engines cut a file into lines before a SerDe sees "
       "them.",
       "No text table reads it: the row becomes two, with shifted or missing values.",
       "`convert` reads such files as they are meant.",
       {}},
      {kJsonFraming,
       "T405",
       "JSON is not one object to a line",
       "The objects span several lines, stand in an array, or follow each other on one line.",
       "Engines fail, or read only the first object of each line.",
       "`repair` puts each object on a line of its own, and `convert` reads them as they are.",
       {{"Hive", "JsonParseException: Unexpected end-of-input"},
        {"Athena", "HIVE_CURSOR_ERROR: Row is not a valid JSON Object"}}},
      {kHeaderLines,
       "T406",
       "Other lines are skipped than the header",
       "The file has a header or a title that skip.header.line.count does not count, or lacks one "
       "that it does. Spark ignores that property, and skip.footer.line.count too.",
       "The header becomes a row, or the first rows are lost.",
       "Set the property, or let `repair` give each file the declared number of lines. For Spark, "
       "`convert` the table.",
       {}},
      {kHeadersDiffer,
       "T407",
       "The files' headers differ",
       "Their writers added, dropped or moved columns. Engines never look at a header.",
       "Values appear under another column's name.",
       "`repair` puts the fields of each file in the table's order, by its header.",
       {}},
      {kBlankLines,
       "T408",
       "Lines are empty",
       "Editors and spreadsheets leave them between rows and at the end.",
       "Engines show a row of NULLs for each. With JSON, some fail.",
       "`repair` removes them, and `convert` leaves them out. A line of only separators may be a "
       "row of empty values, so it stays.",
       {}},
      {kCsvTypes,
       "T409",
       "OpenCSVSerde gives only text",
       "The table declares other types than string, or its values suggest them.",
       "Hive and Spark show strings whatever is declared, and Trino refuses the table. Athena "
       "parses numbers, fails on empty ones, and wants dates as counts of days.",
       "Declare the columns as string. `convert` gives a table that every engine reads with its "
       "types.",
       {{"Trino", "CSV only supports VARCHAR columns"}}},
      {kGuessedText,
       "T410",
       "Text leaves a type or a header in doubt",
       "A column would be a number or a date, but for values in a spelling that engines do not "
       "know, or that has two meanings. Or all fields are words, so that nothing tells a header "
       "from a row.",
       "`crawl` declares such a column as string, which loses nothing.",
       "`alter` gives it its type, and spells the values anew. `crawl --header-lines N` settles "
       "the header.",
       {}},
  };
}

}  // namespace

std::span<const Explanation> Explanations() {
  static const std::vector<Explanation> all = [] {
    std::vector<Explanation> list = TypeFindings();
    std::ranges::move(NameFindings(), std::back_inserter(list));
    std::ranges::move(LayoutFindings(), std::back_inserter(list));
    std::ranges::move(TextFindings(), std::back_inserter(list));
    return list;
  }();
  return all;
}

const Explanation& ExplanationOf(FindingCode code) {
  return Explanations()[static_cast<size_t>(code)];
}

Result<FindingCode> ParseFindingCode(std::string_view text) {
  for (const Explanation& entry : Explanations()) {
    if (EqualsIgnoringCase(entry.code, Trim(text))) return entry.id;
  }
  return Fail(ErrorKind::kUsage, "there is no finding \"" + std::string(text) + "\"",
              "list the codes with: recolumn explain all");
}

}  // namespace recolumn
