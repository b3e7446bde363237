import json

import pytest
from planted import CATEGORIES


@pytest.fixture
def terms(seedbed_cli, planted_workspace):
    def run(*arguments):
        root = planted_workspace.layout.root
        code, out, err = seedbed_cli(
            "terms", "planted", *arguments, "--format=json", "--workspace", root
        )
        return json.loads(out) if code == 0 else None, err

    return run


def test_the_most_frequent_terms_come_first(terms, planted_workspace):
    counts = planted_workspace.sql("select count from terms order by count desc limit 5")["count"]
    assert [row["count"] for row in terms("--top", 5)[0]] == counts.to_list()


def test_text_is_literal_in_any_case_and_a_regex_is_not(terms):
    assert {row["term"] for row in terms("VIOL")[0]} == {"violin", "viola"}
    assert terms("^viol.$")[0] == []
    assert [row["term"] for row in terms("^viol.$", "--regex")[0]] == ["viola"]
    assert "can be a seed" in terms("for a salad")[1]


def test_sentences_come_from_different_documents(terms):
    rows, _ = terms("sao paulo", "--sentences", "--top", 3)
    assert ["São Paulo" in row["sentence"] for row in rows] == [True] * 3
    assert len({row["source"] for row in rows}) == 3
    assert "Nearest spellings: cobalt" in terms("cobolt", "--sentences")[1]


def test_starting_points_are_the_planted_categories(terms):
    groups = {row["kind"]: row["seeds"] for row in terms("--starting-points")[0]}
    assert groups.keys() == CATEGORIES.keys()
    assert all(set(seeds) <= set(CATEGORIES[kind]) for kind, seeds in groups.items())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["*mab", "--regex"], "is not a regex"),
        (["--sentences"], "needs a term"),
        (["tin", "--starting-points"], "Pick one"),
        (["--top", 0], "from 1 up"),
    ],
)
def test_mistakes_are_named(terms, arguments, message):
    rows, err = terms(*arguments)
    assert (rows, message in err) == (None, True)
