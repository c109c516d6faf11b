"""What calamine does not report of a sheet: hidden rows and columns, and formulas with no value.

It also holds a sheet as one full rectangle, so that a single cell far from the table would take
gigabytes. Here such a sheet's empty stretches are taken out before calamine sees it.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from xml.etree import ElementTree

from slopewise.reading.limits import check_shape

SPARSE = 2**20
"""A rectangle of more cells than this, with few of them filled, is closed up."""
CELL = re.compile(rb'(<(?:\w+:)?c\b[^>]*?\br=")([A-Z]{1,3})(\d+)(")')
IS_HIDDEN = rb"""(?=[^>]*\bhidden=["'](?:1|true))"""
HIDDEN_ROW = re.compile(rb"<(?:\w+:)?row\b" + IS_HIDDEN + rb'[^>]*?\br="(\d+)"')
HIDDEN_COLUMNS = re.compile(
    rb"<(?:\w+:)?col\b" + IS_HIDDEN + rb'(?=[^>]*\bmin="(\d+)")[^>]*\bmax="(\d+)"'
)
FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)>\s*<f\b[^>]*(?:/>|>([^<]*)</f>)\s*(<v\b[^>]*>[^<]*|)'
)
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
EMPTY_ROWS = re.compile(
    rb'(<table:table-row [^>]*number-rows-repeated=")\d{4,}("[^>]*>'
    rb"(?:<table:table-cell(?![^>]*value)[^>]*/>)*</table:table-row>)"
    rb"(?=(?:(?!</table:table>).)*?value-type)",
    re.DOTALL,
)
"""A long stretch of them, with some value after it on the same sheet."""
LONGEST_REPEAT = 100


@dataclass(frozen=True)
class Markup:
    """Lines are counted from 1, and columns from 0."""

    hidden_lines: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    uncomputed: dict[int, list[int]] = field(default_factory=dict)
    """By column, the lines with a formula that has no stored value."""
    closed_up: bytes | None = None
    """The workbook to read in place of the original."""
    lines: list[int] | None = None
    """There, the original line of each of the sheet's rows."""


def _column_of(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _letters_of(column: int) -> bytes:
    return (_letters_of(column // 26 - 1) if column >= 26 else b"") + bytes([65 + column % 26])


def _with_member(archive: zipfile.ZipFile, name: str, content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for member in archive.namelist():
            copy.writestr(member, content if member == name else archive.read(member))
    return file.getvalue()


def _sheet_member(archive: zipfile.ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _uncomputed(xml: bytes, is_flagged: bool) -> dict[int, list[int]]:
    """Some programs store 0 for every formula, and flag the workbook to be computed on opening."""
    formulas = FORMULA.findall(xml) if b"<f" in xml else []
    values = [value.partition(b">")[2].strip() for *_, value in formulas]
    is_all_zero = is_flagged and set(values) <= {b"0", b""}
    found = defaultdict(list)
    for (letters, line, attributes, formula, _), value in zip(formulas, values, strict=True):
        if re.search(rb"\(([^()]*,)?\$?%b\$?\d+:\$?%b\$?\d+\)" % (letters, letters), formula):
            # It sums up its own column, so it is no reading.
            continue
        # A formula's result may be empty text.
        if is_all_zero or not (value or b't="str"' in attributes):
            found[_column_of(letters)].append(int(line))
    return dict(found)


def _is_sparse(xml: bytes) -> bool:
    corners = re.findall(rb'<(?:\w+:)?dimension ref="[^"]*?([A-Z]{1,3})(\d+)"', xml[:4096])
    corners += [cell[1:3] for cell in CELL.findall(xml[max(xml.rfind(b"c r=") - 20, 0) :])]
    if not corners:
        return False
    area = max(_column_of(each) + 1 for each, _ in corners) * max(int(n) for _, n in corners)
    return area > max(SPARSE, 4 * xml.count(b"c r="))


def _closed_up(xml: bytes) -> tuple[bytes, list[int], list[int]]:
    """With the original line of each row, and place of each column. Near columns stay put."""
    xml = re.sub(rb"<((?:\w+:)?(?:c|row|dimension))\b[^>]*/>", b"", xml)
    cells = {(_column_of(letters), int(line)) for _, letters, line, _ in CELL.findall(xml)}
    lines, used = sorted({line for _, line in cells}), {column for column, _ in cells}
    near = max((column for column in used if column < 100), default=0)
    columns = sorted(used | set(range(near)))
    check_shape(len(lines) - 1, len(columns))
    new_line = {line: b"%d" % at for at, line in enumerate(lines, 1)}
    new_letters = {_letters_of(column): _letters_of(at) for at, column in enumerate(columns)}
    xml = CELL.sub(lambda c: c[1] + new_letters[c[2]] + new_line[int(c[3])] + c[4], xml)
    return xml, lines, columns


def xlsx_markup(archive: zipfile.ZipFile, sheet: str) -> Markup:
    member = _sheet_member(archive, sheet)
    xml, markup = archive.read(member), Markup()
    if re.search(rb"""hidden=["'][1t]""", xml):
        spans = HIDDEN_COLUMNS.findall(xml)
        columns = {
            at for first, last in spans for at in range(int(first) - 1, min(int(last), 2**14))
        }
        markup = Markup([*map(int, HIDDEN_ROW.findall(xml))], columns)
    is_flagged = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    markup = replace(markup, uncomputed=_uncomputed(xml, is_flagged))
    if not _is_sparse(xml):
        return markup
    xml, lines, places = _closed_up(xml)
    return Markup(
        markup.hidden_lines,
        {at for at, place in enumerate(places) if place in markup.hidden_columns},
        {at: markup.uncomputed[p] for at, p in enumerate(places) if p in markup.uncomputed},
        _with_member(archive, member, xml),
        lines,
    )


def _stretches(table: ElementTree.Element, part: str) -> list[tuple[range, bool]]:
    """The places of each element of rows or columns, from 0, and whether it is hidden."""
    found, first = [], 0
    for element in table.iter(f"{TABLE}table-{part}"):
        count = int(element.get(f"{TABLE}number-{part}s-repeated", 1))
        is_hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
        found.append((range(first, first + count), is_hidden))
        first += count
    return found


def ods_closed_up(archive: zipfile.ZipFile) -> bytes | None:
    """calamine reads all the sheets of such a workbook at once, so all are closed up."""
    xml = archive.read("content.xml")
    shorter = EMPTY_ROWS.sub(rb"\g<1>%d\2" % LONGEST_REPEAT, xml)
    return None if shorter == xml else _with_member(archive, "content.xml", shorter)


def ods_markup(archive: zipfile.ZipFile, closed_up: bytes | None, sheet: str) -> Markup:
    def table_in(xml: bytes) -> ElementTree.Element:
        tables = ElementTree.fromstring(xml).iter(f"{TABLE}table")
        return next(each for each in tables if each.get(f"{TABLE}name") == sheet)

    xml = archive.read("content.xml")
    if not closed_up and b"table:visibility" not in xml:
        return Markup()
    table, lines = table_in(xml), None
    rows, columns = _stretches(table, "row"), _stretches(table, "column")
    if closed_up:
        shorter = table_in(zipfile.ZipFile(io.BytesIO(closed_up)).read("content.xml"))
        pairs = zip(rows, _stretches(shorter, "row"), strict=True)
        lines = [
            at + 1 for (whole, _), (kept, _) in pairs for at in whole[: min(len(kept), SPARSE)]
        ]
    return Markup(
        [at + 1 for places, is_hidden in rows if is_hidden for at in places[:SPARSE]],
        {at for places, is_hidden in columns if is_hidden for at in places[: 2**14]},
        lines=lines,
    )


def xls_markup(data: bytes, sheet: str) -> Markup:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    found = book.sheet_by_name(sheet)
    return Markup(
        [at + 1 for at, row in found.rowinfo_map.items() if row.hidden],
        {at for at, column in found.colinfo_map.items() if column.hidden},
    )
