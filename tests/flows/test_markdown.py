"""Artifacts show corpus text as text. The browser test checks the same in the real UI."""

import base64
from xml.etree import ElementTree

import polars as pl
import pytest
from markdown_it import MarkdownIt

from seedbed.tasks import markdown
from seedbed.tasks.plots import line_plot

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.validateLink = lambda _: True  # As in the UI, which shows SVG data.

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = [
    "![pixel](/pixel.png)",
    '<img src="/pixel.png">',
    "[link](/elsewhere)",
    "a | b \\| c",
    "**bold** `code` ~~gone~~ &amp;",
    "# C++",
    "1. @home",
    "```mermaid",
]


def as_page(text: str) -> ElementTree.Element:
    return ElementTree.fromstring(f"<div>{_PARSER.render(text)}</div>")


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text_in_a_paragraph_and_in_a_cell(text):
    page = as_page(markdown.render(text, pl.DataFrame({"example": [text], "count": [3]})))

    assert page.find("p").text == text
    assert [cell.text for cell in page.iter("td")] == [text, "3"]


def test_a_line_break_does_not_end_a_table():
    page = as_page(markdown.table(pl.DataFrame({"example": ["one\n\n# two", None]})))

    assert [cell.text for cell in page.iter("td")] == ["one # two", None]


def test_a_long_table_says_what_it_leaves_out():
    page = as_page(markdown.table(pl.DataFrame({"rank": range(1200)})))

    assert len(list(page.iter("td"))) == markdown.MAX_ROWS
    assert "of 1,200 rows" in page.find("p").text


def test_backticks_do_not_end_a_code_block():
    query = "SELECT '\n```\n![pixel](/pixel.png)'"

    assert as_page(markdown.sql(query)).find("pre/code").text == query + "\n"


def drawing(plot: str) -> ElementTree.Element:
    source = as_page(plot).find("p/img").get("src").replace("%2B", "+")
    return ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))


def test_a_plot_has_a_line_for_each_group_and_labels_that_stay_text():
    rows = pl.DataFrame(
        {"rank": [0, 10, 0, 10], "share": [1.0, 0.0, 0.5, 0.5], "list": list("aabb")}
    )
    rows = rows.with_columns(pl.col("list").replace("b", "<b>&"))

    svg = drawing(line_plot(rows, "rank", "share", by="list", marks={"cut-off": 5}))

    assert {"a", "<b>&", "cut-off", "rank", "share"} <= {t.text for t in svg.iter(f"{SVG}text")}
    lines = [line.get("points") for line in svg.iter(f"{SVG}polyline")]
    assert any(line.endswith("60.0,20.0 560.0,275.0") for line in lines)  # Corner to corner.
    assert any(line.endswith("310.0,20 310.0,275") for line in lines)  # Upright, in the middle.


def test_a_plot_takes_one_point_or_none():
    rows = pl.DataFrame({"x": [3, 4, 5], "y": [0.0, None, float("nan")]})

    assert drawing(line_plot(rows, "x", "y")).tag == f"{SVG}svg"
    assert line_plot(rows.tail(2), "x", "y") == ""
