"""Values as text files spell them, under the types that they are likely to be declared as."""

import json

from conformance.samples import Sample, Trial

NUMBERS = [
    *("7", "-7", "+7", "007", " 7", "7 ", "", "7.0", "7.", "7.5", ".5", "7.125", "7e1", "7E-1"),
    *("300", "1234.5", "3000000000", "99999999999999999999", "1,234", "7,5", "7%", "0x7"),
    *("7d", "NaN", "nan", "Infinity", "-inf", "N/A", "NULL", "true"),
]
TRUTHS = ["true", "TRUE", "False", " true", "", "1", "0", "t", "yes"]
TEXTS = ["abc", "abcd", "żół", "ab ", "", "7", "true"]
TIMES = [
    *("2024-03-09", "2024-3-9", " 2024-03-09", "2024-03-09 ", "2024-02-30", "2024-13-01", ""),
    *("2024/03/09", "20240309", "09.03.2024", "9 March 2024", "1709987445", "N/A"),
    *("2024-03-09 00:00:00", "2024-03-09 12:30:45", "2024-03-09 12:30", "2024-03-09 12:30:45.123"),
    *("2024-03-09 12:30:45.123456789", "2024-03-09T12:30:45", "2024-03-09T12:30:45Z"),
    *("2024-03-09 12:30:45+01:00", "2024-03-09 25:30:45", "1500-01-01", "9999-12-31 23:59:59"),
]
SPELLINGS = {
    **dict.fromkeys(("tinyint", "int", "bigint", "float", "double", "decimal(5,2)"), NUMBERS),
    "boolean": TRUTHS,
    **dict.fromkeys(("string", "varchar(3)", "char(3)"), TEXTS),
    **dict.fromkeys(("date", "timestamp"), TIMES),
}


def _is_json_scalar(text: str) -> bool:
    try:
        json.loads(text, parse_constant=int)
    except ValueError:
        return False
    return text == text.strip()


def text_trials() -> list[Trial]:
    """In JSON, each spelling is tried as a string, and also bare where JSON allows that."""
    trials, number = [], 0
    for format in ("text", "json"):
        for declared, spellings in SPELLINGS.items():
            cases = [("string", text) for text in spellings]
            if format == "json":
                cases += [("bare", text) for text in spellings if _is_json_scalar(text)]
            samples = []
            for stored, text in cases:
                # An empty field under another type than text is how files spell NULL.
                is_null = not text and spellings is not TEXTS
                values = (None if is_null else text.encode(),)
                samples.append(Sample(number, format, stored, f"'{text}'", values, False))
                number += 1
            trials.append(Trial(declared, tuple(samples)))
    return trials
