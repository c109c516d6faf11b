"""Small tables as people type and save them, against their published answers."""

import json

import pytest


@pytest.mark.parametrize("index", range(28))
def test_a_typed_file_gives_its_answer_or_the_question_that_it_allows(shared, run_fit, index):
    answer = json.loads((shared / "data/typed/answers.json").read_text("utf-8"))[index]
    options = answer.get("options", [])
    if "target" in answer:
        options += ["--target", answer["target"], "--features", *answer["features"]]
    status, out, error = run_fit(shared / "data/typed" / answer["file"], "--json", *options)
    if "must_ask" in answer or (status and "may_ask" in answer):
        assert status == 2
        assert answer.get("must_ask", answer.get("may_ask")) in error
        return
    assert (status, error) == (0, "")
    result = json.loads(out)
    found = [term["estimate"] for term in result["terms"] if term["estimate"] is not None]
    assert result["rows_used"] == answer["rows_used"]
    assert found == pytest.approx(answer["estimates"], rel=1e-8, abs=1e-9)
    if answer.get("no_findings"):
        assert result["findings"] == []
