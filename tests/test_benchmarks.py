"""The benchmarks' models read their inputs correctly. Nothing here is timed."""

import pytest

from benchmarks import ROWS, case, table
from benchmarks.measuring import Measurement, Mismatch, check_results
from benchmarks.rows import Comparison

SELF_CONTAINED = [row for row in ROWS.values() if not row.needs_data]


def contenders(rows, prefix):
    return [(row.name, name) for row in rows for name in row.contenders if name.startswith(prefix)]


def result(row, contender):
    parse, text = case(row, contender, quick=True)
    return ROWS[row].contenders[contender].normalize(parse(text))


@pytest.mark.parametrize(
    ("row", "contender"), contenders([row for row in SELF_CONTAINED if row.expected], "modelcc")
)
def test_a_model_gives_the_known_answer(row, contender):
    text = ROWS[row].text(contender, None, quick=True)
    assert result(row, contender) == ROWS[row].known_result(text, None)


@pytest.mark.parametrize(("row", "peer"), contenders(SELF_CONTAINED, "Lark"))
def test_a_model_agrees_with_lark(row, peer):
    assert result(row, "modelcc") == result(row, peer)


@pytest.mark.parametrize("row", SELF_CONTAINED, ids=lambda row: row.name)
def test_every_row_is_checked_on_a_repeatable_input(row):
    assert row.expected or contenders([row], "Lark")
    assert row.text("modelcc", None, quick=True) == row.text("modelcc", None, quick=True)


def test_a_different_result_fails_the_run():
    found = {"modelcc": Measurement([1.0], None, [1]), "pe": Measurement([1.0], None, [2])}
    with pytest.raises(Mismatch, match="json: pe and modelcc disagree"):
        check_results(ROWS["json"], found, None)


def test_a_missed_target_is_marked():
    found = {"modelcc": Measurement([0.3, 0.2], None, []), "pe": Measurement([0.3], None, [])}
    assert table.line(Comparison("JSON", "pe", at_least=2), found) == (
        "| JSON | 200 ms | pe | 300 ms | 1.5× as fast | at least 2× | **no** |"
    )
