#include "database/jdbc/dialect.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"

namespace recolumn::database::jdbc {
namespace {

using enum Dialect::Folds;

Dialect Postgres() {
  return {.name = "postgresql",
          .driver_class = "org.postgresql.Driver",
          .jar = "postgresql.jar (org.postgresql:postgresql)",
          .folds = kDown,
          .properties = {{"reWriteBatchedInserts", "true"}},
          .session = "SET TIME ZONE 'GMT'; SET IntervalStyle = postgres",
          .missing = "42P01",
          .own_types = {{"bool", "boolean", "{0}"},
                        {"bit", "string", "{0}::text"},
                        {"money", "decimal(38,2)", "{0}::numeric::text"}},
          .as_text = "{0}::text",
          .scale_of = "scale({0})",
          .types = {.text = "text", .binary = "bytea"},
          .lossy_types = {"bit", "money", "name", "char", "bpchar"},
          .casts_text_to_times = false,
          .rename = "ALTER TABLE {0} RENAME TO {1}"};
}

Dialect MySql() {
  return {.name = "mysql",
          .driver_class = "com.mysql.cj.jdbc.Driver",
          .jar = "mysql-connector-j.jar (com.mysql:mysql-connector-j)",
          .quote = '`',
          // Without a cursor, the driver holds a whole result in memory.
          .properties = {{"useCursorFetch", "true"},
                         {"rewriteBatchedStatements", "true"},
                         {"tinyInt1isBit", "false"}},
          .session = "SET time_zone = '+00:00'",
          .missing = "42S02",
          .own_types = {{"tinyint unsigned", "smallint", "{0}"},
                        {"smallint unsigned", "int", "{0}"},
                        {"int unsigned", "bigint", "{0}"},
                        {"bigint unsigned", "decimal(20,0)", "CAST({0} AS CHAR)"},
                        {"bit", "decimal(20,0)", "CAST({0} + 0 AS CHAR)"},
                        {"year", "smallint", "CAST({0} AS SIGNED)"},
                        {"float", "float", "{0} + 0e0"}},
          .as_text = "CAST({0} AS CHAR)",
          .scale_of = "length(trim(TRAILING '0' FROM substring(abs({0} - truncate({0}, 0)), 3)))",
          .types = {.single = "FLOAT",
                    .text = "LONGTEXT",
                    .binary = "LONGBLOB",
                    .timestamp = "DATETIME(6)"},
          .lossy_types = {"binary", "bit", "char", "enum", "json", "set", "year"},
          .has_nan = false,
          .reports_scale_of_times = false,
          .rename = "RENAME TABLE {0} TO {2}"};
}

Dialect SqlServer() {
  return {.name = "sqlserver",
          .driver_class = "com.microsoft.sqlserver.jdbc.SQLServerDriver",
          .jar = "mssql-jdbc.jar (com.microsoft.sqlserver:mssql-jdbc)",
          .missing = "S0002",
          .own_types = {{"bit", "boolean", "{0}"},
                        {"tinyint", "smallint", "{0}"},
                        {"datetimeoffset", "timestamp", "CONVERT(varchar(40), {0}, 126)"}},
          .as_text = "CONVERT(nvarchar(max), {0}, 126)",
          .types = {.boolean = "BIT",
                    .text = "NVARCHAR(MAX)",
                    .binary = "VARBINARY(MAX)",
                    .timestamp = "DATETIME2(6)"},
          .lossy_types = {"binary", "char", "datetime", "nchar", "smalldatetime", "text",
                          "uniqueidentifier", "varchar", "xml"},
          .has_nan = false,
          .rename = "EXEC sp_rename {3}, {4}"};
}

Dialect Oracle() {
  constexpr std::string_view kInUtc = "TO_CHAR(SYS_EXTRACT_UTC({0}))";
  return {.name = "oracle",
          .driver_class = "oracle.jdbc.OracleDriver",
          .jar = "ojdbc11.jar (com.oracle.database.jdbc:ojdbc11)",
          .folds = kUp,
          .session =
              "ALTER SESSION SET TIME_ZONE = 'UTC' NLS_NUMERIC_CHARACTERS = '.,' NLS_DATE_FORMAT = "
              "'YYYY-MM-DD HH24:MI:SS' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF'",
          .missing = "ORA-00942",
          .own_types = {{"binary_float", "float", "{0}"},
                        {"binary_double", "double", "{0}"},
                        {"timestamp with time zone", "timestamp", kInUtc},
                        {"timestamp with local time zone", "timestamp", kInUtc}},
          .as_text = "TO_CHAR({0})",
          .scale_of = "length(to_char(abs({0} - trunc({0})), 'TM9')) - 1",
          .types = {.boolean = "NUMBER(1)",
                    .big = "NUMBER(19)",
                    .single = "BINARY_FLOAT",
                    .twice = "BINARY_DOUBLE",
                    .text = "VARCHAR2(4000 CHAR)",
                    .binary = "BLOB"},
          .lossy_types = {"char", "nchar"},
          .has_empty_text = false,
          .rename = "ALTER TABLE {0} RENAME TO {1}"};
}

Dialect Snowflake() {
  return {.name = "snowflake",
          .driver_class = "net.snowflake.client.jdbc.SnowflakeDriver",
          .jar = "snowflake-jdbc.jar (net.snowflake:snowflake-jdbc)",
          .folds = kUp,
          .properties = {{"JDBC_TREAT_DECIMAL_AS_INT", "false"}},
          .session =
              "ALTER SESSION SET TIMEZONE = 'UTC', DATE_OUTPUT_FORMAT = 'YYYY-MM-DD', "
              "TIME_OUTPUT_FORMAT = 'HH24:MI:SS.FF9', TIMESTAMP_NTZ_OUTPUT_FORMAT = 'YYYY-MM-DD "
              "HH24:MI:SS.FF9', TIMESTAMP_LTZ_OUTPUT_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM', "
              "TIMESTAMP_TZ_OUTPUT_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM'",
          .missing = "42S02",
          .as_text = "TO_VARCHAR({0})",
          .types = {.text = "VARCHAR", .binary = "BINARY", .timestamp = "TIMESTAMP_NTZ(6)"},
          .lossy_types = {"array", "object", "variant"},
          .rename = "ALTER TABLE {0} RENAME TO {2}"};
}

}  // namespace

Result<const Dialect*> DialectOf(std::string_view url) {
  static const std::array kDialects = {Postgres(), MySql(), SqlServer(), Oracle(), Snowflake()};
  for (const Dialect& dialect : kDialects) {
    if (url.starts_with(fmt::format("jdbc:{}:", dialect.name))) return &dialect;
  }
  return Fail(ErrorKind::kUsage, "recolumn does not know this database's types and SQL",
              "give a URL that starts with jdbc:postgresql:, jdbc:mysql:, jdbc:sqlserver:, "
              "jdbc:oracle: or jdbc:snowflake:");
}

}  // namespace recolumn::database::jdbc
