import os
import pty
import select
import subprocess
import sys

from seedbed.api.lists.judging import Judgment
from seedbed.api.lists.review import Review


def test_a_review_resumes_and_undoes_across_sittings(metals):
    first = Review(metals)
    card = first.card()
    assert card.term in card.example
    first.record(Judgment(card.term, "reject"))
    second = Review(metals)
    assert second.card() == first.card() != card
    assert second.undo() == second.card().term == card.term


def test_skipped_and_unsure_terms_come_back(metals):
    review = Review(metals)
    review.skip(skipped := review.card().term)
    review.record(Judgment(unsure := review.card().term, "unsure"))
    assert review.card().term not in (skipped, unsure)
    assert Review(metals).card().term == skipped
    again = Review(metals, unsure=True)
    again.record(Judgment(again.card().term, "accept"))
    assert (again.card(), metals.feedback().accepted) == (None, [unsure])


def test_keys_in_a_real_terminal(workspace, metals):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", "from seedbed.cli.app import main; main()", "review", "metals"]
    environment = {**os.environ, "SEEDBED_WORKSPACE": str(workspace.layout.root), "TERM": "xterm"}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def wait_for(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536)

    try:
        wait_for("3 approved")
        for keys, answer in [
            ("y", "accept: "),
            ("n", "reject: "),
            ("u", "undone: "),
            ("m", "which entry?"),
            ("ir\n", "(iron)"),
            ("q", "4 entries are approved"),
        ]:
            os.write(ours, keys.encode())
            wait_for(answer)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert metals.judgments()["verdict"].to_list() == [
        "accept",
        "reject",
        "undo",
        "accept",
        "merge",
    ]
    assert metals.versions().height == 2


def test_without_a_terminal_it_points_to_judge(metals, seedbed_cli):
    code, _, err = seedbed_cli("review", "metals")
    assert (code, "seedbed judge" in err) == (2, True)
