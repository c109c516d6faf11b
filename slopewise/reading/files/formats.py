"""A file's format, and what to do with each that is no table."""

import re
from collections.abc import Collection

from slopewise.reading.refusal import Refusal

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
EXPORT = "Export its table as CSV or xlsx"
COPY = "Copy its table into a spreadsheet, and save that as CSV or xlsx"
UNPACK = "Unpack it, and choose the table inside"
OPENINGS = [
    (rb"%PDF-\d", "a PDF document", COPY),
    (rb"\{\\rtf", "a rich text document", COPY),
    (rb"(?i)\s*<(!doctype html|html|table[ >]|meta )", "a web page", COPY),
    (rb"\s*<\?xml", "XML", EXPORT),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "compressed", UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Type its table into a spreadsheet"),
    (rb"PAR1\x15", "a Parquet file", EXPORT),
    (rb"SQLite format", "a database", EXPORT),
    (rb"\$FL[23]@", "an SPSS file", EXPORT),
    (rb"<stata_dta>", "a Stata file", EXPORT),
]
JSON_START = re.compile(rb'\s*(\{\s*"|\[\s*[\[{]|\[\s*[-\d"][^\]]*\]\s*$)')
MEMBERS = [
    ("word/", "a Word document", COPY),
    ("ppt/", "a PowerPoint presentation", COPY),
    ("Index/", "a Numbers or Pages document", EXPORT),
]


def _refusal(what: str, advice: str) -> Refusal:
    return Refusal(f"The file is {what}, not a table. {advice}.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def check_opening(data: bytes) -> None:
    for pattern, what, advice in OPENINGS:
        if re.match(pattern, data[:200].removeprefix(b"\xef\xbb\xbf")):
            raise _refusal(what, advice)


def check_text(utf8: bytes) -> None:
    if JSON_START.match(utf8) and utf8[-100:].rstrip().endswith((b"]", b"}")):
        raise _refusal("JSON", "Convert it to CSV, with a column for each key")


def check_archive(members: Collection[str], opening: bytes) -> None:
    """Workbooks are zip archives too."""
    if any(name.startswith("xl/") for name in members) or b"opendocument.spreadsheet" in opening:
        return
    for folder, what, advice in MEMBERS:
        if any(name.startswith(folder) for name in members):
            raise _refusal(what, advice)
    if b"opendocument" in opening:
        raise _refusal("an OpenDocument text or presentation", COPY)
    if "content.xml" not in members:
        raise _refusal("a zip archive", UNPACK)


def check_old_office(data: bytes) -> None:
    """Word and PowerPoint once had the same container as Excel."""
    if "Workbook".encode("utf-16-le") not in data:
        for stream, what in (("WordDocument", "a Word document"), ("PowerPoint", "a presentation")):
            if stream.encode("utf-16-le") in data:
                raise _refusal(what, COPY)
