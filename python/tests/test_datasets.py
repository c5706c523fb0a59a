import json

import pytest

import puzzled


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("marbles -n 30 --steps 4..8 --split train", dict(count=30, steps=(4, 8), split="train")),
        ("monkey -n 9 --size 8 --steps 6..14 --even", dict(count=9, size=8, steps=(6, 14), even=True)),
        ("monkey -n 4 --size 3x300 --jumps 40 --steps 9..", dict(count=4, size=(3, 300), jumps=40, steps=(9, None))),
        ("jelly -n 8 --size max --unsolvable 0.25", dict(count=8, size="max", unsolvable=0.25)),
        ("monkey -n 4 --size 3x4 --steps ..3", dict(count=4, size=[3, 4], steps=[None, 3])),
        ("16173 --suite", dict(suite=True)),
    ],
)
def test_rows_are_those_of_the_command(puzzle, flags, options):
    lines = puzzle("generate", *flags.split(), "--seed=1", "--json").stdout.splitlines()
    assert lines and list(puzzled.generate(flags.split()[0], seed=1, **options)) == [*map(json.loads, lines)]


def test_a_request_that_cannot_be_met_says_so():
    for options in (dict(steps=(8, 4)), dict(steps=11), dict(split="dev"), dict(jumps=3), dict(unsolvable=2)):
        with pytest.raises(ValueError):
            puzzled.generate("marbles", 5, **options)
    rows = []
    with pytest.raises(RuntimeError, match="only 6 of the 7"):
        rows.extend(puzzled.generate("marbles", 7, size=(3, 5)))
    assert len(rows) == 6
    with pytest.warns(UserWarning, match="6, 8"):
        assert len(list(puzzled.generate("monkey", 6, seed=1, size=3, steps=(2, 8), even=True))) == 6


def test_the_splits_share_no_board_even_from_one_seed():
    train, test = (puzzled.generate("monkey", 300, seed=1, size=4, split=split) for split in ("train", "test"))
    assert not {row["id"] for row in train} & {row["id"] for row in test}


def test_rewards_take_the_columns_of_mixed_rows():
    judges = ("jelly", "monkey", "leetcode-909", "marbles")
    rows = [row for judge in judges for row in puzzled.generate(judge, 200, seed=1, unsolvable=0.25)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    right = [f"So: <answer>{'impossible' if row['moves'] is None else row['moves']}</answer>" for row in rows]
    prompts = [puzzled.prompt(row) for row in rows]
    assert puzzled.reward(right, **columns) == [1.0] * 800
    chats = [[{"role": "user", "content": "RD"}, {"role": "assistant", "content": reply}] for reply in right]
    assert puzzled.reward(completions=chats, prompts=prompts, trainer_state=None, **columns) == [1.0] * 800
    in_parts = [[{"role": "assistant", "content": [{"type": "text", "text": reply}]}] for reply in right]
    assert puzzled.reward(in_parts, **columns) == [1.0] * 800
    for nothing in (None, "", [], "\ud83d"):
        assert puzzled.reward([nothing] * 800, **columns) == [0.0] * 800
    assert puzzled.reward(prompts, **columns) == [0.0] * 800
    assert sum(puzzled.reward(["impossible"] * 800, **columns)) == 200


def test_columns_that_do_not_fit_raise():
    row = next(puzzled.generate("marbles"))
    with pytest.raises(TypeError):
        puzzled.reward(["RD"], **row)
    with pytest.raises(TypeError):
        puzzled.reward(["RD"], judge=["marbles"])
    for no_completion in ({"content": "RD"}, ["RD"], b"RD"):
        with pytest.raises(TypeError):
            puzzled.reward([no_completion], judge=["marbles"], input=[row["input"]])
    with pytest.raises(ValueError):
        puzzled.reward(["RD", "R"], judge=["marbles"], input=[row["input"]])
    with pytest.raises(ValueError, match="row 1"):
        puzzled.reward(["RD", "R"], judge=["marbles"] * 2, input=[row["input"], "3 5"])
