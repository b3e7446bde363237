"""The evaluate flow, and the advice that a grow run publishes, on a real Prefect server."""

import json

from planted import CATEGORIES


def last_run(workspace):
    return workspace.sql("SELECT run_id FROM runs ORDER BY started_at DESC LIMIT 1").item()


def test_evaluate_stores_and_plots_its_metrics_and_is_never_stale(
    seedbed_cli, workspace, api, tmp_path
):
    def evaluate(metals):
        rows = [f"metals,{term}" for term in metals]
        (tmp_path / "gold.csv").write_text("\n".join(["category,term", *rows]))
        (tmp_path / "seeds.csv").write_text("\n".join(["category,term", *rows[:3]]))
        files = tmp_path / "gold.csv", "--seeds-file", tmp_path / "seeds.csv"
        methods = "--method", "fused", "--method", "centroid"
        status, out, _ = seedbed_cli("evaluate", "planted", *files, *methods, "--format", "json")
        assert status == 0
        states = api.task_states(last_run(workspace), "report the metrics")
        scores = {row["method"]: row["r_precision"] for row in json.loads(out)}
        return scores, states["measure centroid, auto, learn on metals"]

    assert evaluate(CATEGORIES["metals"]) == ({"fused": 1, "centroid": 1}, "Completed")
    (page,) = api.artifacts(last_run(workspace)).values()
    assert "data:image/svg+xml" in page
    stored = workspace.sql(page.split("```")[1].removeprefix("sql"))
    assert set(stored["metric"]) == {"r_precision", "map", "gain", "precision"}

    assert evaluate(CATEGORIES["metals"]) == ({"fused": 1, "centroid": 1}, "Cached")
    assert evaluate([*CATEGORIES["metals"], "violin"])[0] == {"fused": 0.9, "centroid": 0.9}


def test_grow_publishes_advice_and_a_plot_of_confidence(seedbed_cli, workspace, api):
    assert seedbed_cli("grow", "metals", "iron", "tin", "zinc", "oboe", "--corpus=planted")[0] == 0
    pages = api.artifacts(last_run(workspace))
    (row,) = [line for line in pages["metals-advice"].splitlines() if "intruder" in line]
    assert "oboe" in row
    assert "data:image/svg+xml" in pages["metals-confidence"]
