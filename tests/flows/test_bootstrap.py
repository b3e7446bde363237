"""The bootstrap flow, from the command line and from pasted text, on a real Prefect server."""

import json

import pytest
from planted import CATEGORIES

pytestmark = pytest.mark.usefixtures("api")

FILES = {
    "toml": 'countries = ["France", "Spain"]\n[cities]\nseeds = ["Paris", "Lima"]\nnegative = true',
    "csv": "category,term,negative\ncountries,France,\ncountries,Spain,\ncities,Paris,yes\n"
    "cities,Lima,yes",
    "json": '{"countries": ["France", "Spain"], '
    '"cities": {"seeds": ["Paris", "Lima"], "negative": true}}',
}


def test_every_form_of_input_gives_one_result_and_a_repeat_is_cached(
    seedbed_cli, workspace, tmp_path, api
):
    outputs = []
    for suffix, content in FILES.items():
        (file := tmp_path / f"categories.{suffix}").write_text(content)
        status, out, err = seedbed_cli("bootstrap", "planted", file, "--format", "json")
        assert status == 0, err
        outputs.append(out)

    assert len(set(outputs)) == 1
    assert {row["term"] for row in json.loads(out)} == set(CATEGORIES["countries"][2:])
    assert "'countries' is exhausted after 10 terms" in err
    run = workspace.sql("SELECT run_id FROM bootstraps WHERE is_current").item()
    assert api.task_states(run, "report on planted")["grow planted"] == "Cached"
    page = api.artifacts(run)["planted-bootstrap"]
    assert "Negative categories" in page
    assert "Paris" in page
    assert workspace.sql("FROM expansions WHERE run_id = ?", [run]).height == 10
    assert "Tokyo" in workspace.sql("FROM admitted_terms WHERE run_id = ?", [run])["term"]


def test_pasted_categories_grow_and_refresh_follows_judgments(seedbed_cli, workspace, api):
    from seedbed.cli.running import running
    from seedbed.flows.bootstrap import bootstrap

    with running(workspace.layout.root):
        versions = bootstrap("planted", "metals: iron, tin, zinc\nfruits: pear, plum, apple")
    assert [version.list for version in versions] == ["fruits", "metals"]

    workspace.lists["fruits"].judge(accept=["gold"])
    assert seedbed_cli("refresh")[0] == 0

    metals = workspace.lists["metals"].terms()["term"]
    assert "silver" in metals
    assert "gold" not in metals


def test_a_mistake_stores_nothing(seedbed_cli, workspace, tmp_path):
    (file := tmp_path / "categories.toml").write_text('a = ["iron", "tin"]\nb = ["tin", "pear"]')

    status, out, err = seedbed_cli("bootstrap", "planted", file)

    assert (status, out) == (2, "")
    assert "'tin' is a seed of both 'a' and 'b'" in err
    assert workspace.lists.definitions() == []
