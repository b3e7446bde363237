"""The one table reader, for corpus, seed, category, judgment and gold files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import polars as pl

from seedbed.errors import SeedbedError
from seedbed.storage.sources.characters import strings, tidy
from seedbed.storage.sources.delimited import delimited_rows
from seedbed.storage.sources.formats import Format, format_of, missing_extra
from seedbed.storage.sources.header import SEARCHED_ROWS, Columns, Row, filled
from seedbed.storage.sources.json_records import cell_text, json_lines, json_rows, json_values
from seedbed.storage.sources.opening import damaged, is_gzipped, read_bytes, read_office_file

BATCH_BYTES = 16_000_000
BATCH_ROWS = 200_000
TABLE_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")


def read_table(
    path: Path | str,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    *,
    synonyms: Mapping[str, Sequence[str]] | None = None,
    headerless: bool = False,
    encoding: str = "utf-8",
) -> pl.DataFrame:
    """Read the named columns of a small table as tidy one-line strings.

    Returns `row` (the line, row or item number, for messages), `columns` and `optional`. Empty
    cells and absent optional columns are null, and empty rows are left out. `synonyms` gives
    other headers for a column. With `headerless`, a file with no header is read as `columns`.
    """
    wanted = Columns(columns, optional, synonyms or {}, headerless)
    batches = table_batches(Path(path), wanted, encoding)
    table = pl.concat([_frame([], wanted.names), *batches])
    cells = (tidy_cells(table[name]) for name in wanted.names)
    return table.with_columns(cells).filter(pl.any_horizontal(pl.exclude("row").is_not_null()))


def tidy_cells(cells: pl.Series) -> pl.Series:
    """Tidy cells, without the apostrophe that keeps a spreadsheet from running one as a formula."""
    return tidy(cells).str.replace(r"^'([=+\-@])", "$1").replace("", None)


def table_batches(path: Path, columns: Columns, encoding: str) -> Iterator[pl.DataFrame]:
    """Stream a table as frames of `row` and the wanted columns, with the cells as they are."""
    kind = table_format(path)
    if kind == "parquet":
        return _parquet_batches(path, columns)
    if kind == "json":
        rows = json_rows(path, json_values(path, encoding, columns), columns)
    elif kind == "jsonl":
        rows = json_rows(path, json_lines(path, encoding), columns)
    else:
        rows = _below_headers(path, _sheets(path, columns, encoding), columns)
    return _batches(rows, columns.names)


def table_format(path: Path) -> Format:
    """The format of a table file. One with an unknown extension, or none, is plain text."""
    kind = format_of(path.name) or "text"
    if kind in ("html", "pdf", "docx"):
        raise SeedbedError(f"{path} is not a table. Save it as .txt, .csv, .xlsx or .json.")
    if advice := missing_extra(kind):
        raise SeedbedError(f"{path} cannot be read. {advice}")
    return "text" if kind == "markdown" else kind


def _sheets(path: Path, columns: Columns, encoding: str) -> Iterator[Iterator[Row]]:
    """The rows of each sheet of a workbook, or of the one sheet that separated text is."""
    kind = table_format(path)
    if kind != "xlsx":
        yield delimited_rows(path, kind, columns, encoding)
        return
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(read_office_file(path, "a workbook"))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield ((number, list(map(cell_text, cells))) for number, cells in enumerate(rows, 1))
    except CalamineError as error:
        raise damaged(path, "a workbook", error) from None


def _below_headers(path: Path, sheets: Iterable[Iterator[Row]], columns: Columns) -> Iterator[Row]:
    """The wanted cells of every sheet that has the header."""
    headless: list[tuple[list[Row], Iterator[Row]]] = []
    matched = False
    for sheet in sheets:
        rows = (row for row in sheet if filled(row[1]))
        head = list(islice(rows, SEARCHED_ROWS))
        if found := columns.find_header(head):
            matched = True
            index, positions = found
            body = chain(head[index + 1 :], rows)
            yield from _pick(path, body, head[index][1], positions, columns)
        elif head:
            headless.append((head, rows))
    if matched:
        return
    for head, rows in headless:
        widest = max((cells for _, cells in head), key=filled)
        if not columns.headerless or filled(widest) != len(columns.required):
            raise columns.missing(path, widest)
        used = [position for position, cell in enumerate(widest) if filled([cell])]
        positions = dict(zip(columns.required, used, strict=True))
        yield from _pick(path, chain(head, rows), [None] * (used[-1] + 1), positions, columns)


def _pick(
    path: Path,
    rows: Iterable[Row],
    header: Sequence[str | None],
    positions: dict[str, int],
    columns: Columns,
) -> Iterator[Row]:
    width = len(header)
    places = [positions.get(name) for name in columns.names]
    for number, cells in rows:
        if len(cells) > width and filled(cells[width:]):
            raise SeedbedError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the table has "
                f"{width} columns. Put double quotes around a cell that holds the separator."
            )
        if cells != header or width == 1:  # Files joined with cat repeat their header.
            yield number, [None if at is None or at >= len(cells) else cells[at] for at in places]


def _batches(rows: Iterable[Row], names: list[str]) -> Iterator[pl.DataFrame]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row[1][0] or "")
        if size >= BATCH_BYTES or len(batch) >= BATCH_ROWS:
            yield _frame(batch, names)
            batch, size = [], 0
    if batch:
        yield _frame(batch, names)


def _frame(rows: list[Row], names: list[str]) -> pl.DataFrame:
    cells = {name: strings(row[1][at] for row in rows) for at, name in enumerate(names)}
    return pl.DataFrame({"row": pl.Series([row[0] for row in rows], dtype=pl.Int64), **cells})


def _parquet_batches(path: Path, columns: Columns) -> Iterator[pl.DataFrame]:
    try:
        table = pl.scan_parquet(
            read_bytes(path) if is_gzipped(path) else path.absolute(),
            glob=False,
            hive_partitioning=False,
        )
        schema = table.collect_schema()
        found = columns.locate(schema.names())
        if found is None:
            raise columns.missing(path, schema.names())
        cells = {name: pl.lit(None, pl.String) for name in columns.names}
        for name, position in found.items():
            cell = pl.nth(position)
            listed = isinstance(schema.dtypes()[position], pl.List)
            cells[name] = cell.list.join("\n") if listed else cell.cast(pl.String)
        table = table.select(**cells).with_row_index("row", 1).cast({"row": pl.Int64})
        total = table.select(pl.len()).collect().item()
        # Text packs to about a third, so this many rows make a few batches' worth.
        step = max(1, total * BATCH_BYTES // max(1, path.stat().st_size))
        step = min(step, 5 * BATCH_ROWS)
        for start in range(0, total, step):
            yield table.slice(start, step).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise damaged(path, "Parquet", error) from None
