"""The calls on boards, in this process and on daemons, against what the command says."""

import json
import pickle

import pytest

import puzzled

JUDGES = ["16173", "16174", "jumpgame", "1600", "16928", "hackerrank-snakes", "leetcode-909"]
JUDGES += ["13459", "13460", "15644", "15653"]
MARBLES = "4 5\n#####\n#R..#\n#B#O#\n#####\n"
BROKEN = "4 5\n#####\n#R..#\n#B?O#\n#####\n"


@pytest.fixture(params=["here", "daemon"])
def calls(request, start_daemon):
    return puzzled if request.param == "here" else puzzled.Client(start_daemon()[1])


def test_solutions_are_those_of_the_json_records(calls, puzzle):
    for judge in JUDGES:
        texts = [row["input"] for row in puzzled.generate(judge, 20, seed=1)]
        records = puzzle("solve", judge, "--json", "--moves", input="\n".join(texts)).stdout.splitlines()
        expected = [puzzled.Solution(*map(json.loads(line).get, puzzled.Solution._fields)) for line in records]
        assert len(expected) == 20
        assert calls.solve_all(judge, texts, moves=True) == expected
        assert calls.solve_all(judge, iter(texts)) == [solution._replace(moves=None) for solution in expected]
        assert calls.solve(judge, texts[0].encode(), moves=True) == expected[0]
        assert calls.solve(judge, texts[0].encode("utf-16"), moves=True) == expected[0]


def test_a_bad_board_is_a_result_in_its_place(calls, puzzle):
    error = json.loads(puzzle("solve", "marbles", "--json", input=BROKEN).stdout)["error"]
    assert calls.solve("marbles", BROKEN) == ("invalid", None, None, None, error)
    for call in (calls.verify, calls.play, calls.draw):
        assert (call("marbles", BROKEN).status, call("marbles", BROKEN).error) == ("invalid", error)
    texts = [MARBLES, BROKEN, "", MARBLES * 2, "3 5\n#####\n#BRO#\n#####"] * 20_000
    statuses = [solution.status for solution in calls.solve_all("marbles", texts, threads=3)]
    assert statuses == ["solved", "invalid", "invalid", "invalid", "unsolvable"] * 20_000
    assert calls.solve_all("marbles", []) == []


def test_half_of_a_surrogate_pair_spoils_only_its_own_result():
    solutions = puzzled.solve_all("marbles", [MARBLES.replace(".", "\udcff"), MARBLES])
    assert [solution.status for solution in solutions] == ["invalid", "solved"]
    grades = puzzled.verify_all("marbles", [MARBLES] * 2, moves=["\ud83d", "RD"])
    assert [grade.verdict for grade in grades] == ["unreadable", "optimal"]


def test_claims_are_graded(calls):
    assert calls.verify("marbles", MARBLES, moves="RD") == ("solved", "2", 2, "optimal", "", None, None)
    assert calls.verify("15644", MARBLES, "2", as_judge=True).verdict == "unreadable"
    grades = calls.verify_all("marbles", [MARBLES, BROKEN, MARBLES, MARBLES], moves=["LRD", "R", "RDL", None])
    assert [(grade.verdict, grade.illegal_move) for grade in grades] == [
        ("longer", None),
        (None, None),
        ("illegal", 3),
        ("unreadable", None),
    ]
    assert [grade.verdict for grade in calls.verify_all("marbles", [MARBLES] * 2, ["2", "3"])] == ["optimal", "wrong"]


def test_best_choices_win_and_can_be_drawn(calls):
    for row in puzzled.generate("15653", 5, seed=2, steps=(3, 12)):
        moves = ""
        while (play := calls.play("15653", row["input"], moves)).status == "playing":
            assert play.steps_left == row["steps"] - len(moves) and "#" in play.text
            moves += next(choice.move for choice in play.choices if choice.steps_left == play.steps_left - 1)
        assert (play.status, len(moves)) == ("won", row["steps"])
        assert "<svg" in calls.draw("15653", row["input"], moves).svg
    assert calls.play("marbles", MARBLES, "RDL").illegal_move == 3
    assert calls.draw("marbles", MARBLES, "RD").text != calls.draw("marbles", MARBLES).text


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: puzzled.solve("chess", MARBLES)),
        (TypeError, lambda: puzzled.solve("marbles", 7)),
        (TypeError, lambda: puzzled.solve_all("marbles", MARBLES)),
        (TypeError, lambda: puzzled.solve_all("marbles", [MARBLES, None])),
        (TypeError, lambda: puzzled.verify_all("marbles", [MARBLES] * 2, moves="RD")),
        (ValueError, lambda: puzzled.verify_all("marbles", [MARBLES] * 2, moves=["RD"])),
        (ValueError, lambda: puzzled.Client("ftp://localhost")),
        (ValueError, lambda: puzzled.Client("127.0.0.1:1", retry_time=-1)),
    ],
)
def test_bad_arguments_raise_the_usual_exceptions(error, call):
    with pytest.raises(error):
        call()


def test_results_can_be_pickled():
    results = [puzzled.solve("marbles", BROKEN), puzzled.play("marbles", MARBLES)]
    assert pickle.loads(pickle.dumps(results)) == results


def test_a_client_needs_its_token(start_daemon, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("a token that is long enough\n")
    _, address = start_daemon("--token-file", tmp_path / "token")
    with pytest.raises(PermissionError):
        puzzled.Client(address, token="another")
    monkeypatch.setenv("PUZZLE_TOKEN", "a token that is long enough")
    assert puzzled.Client(address).solve("marbles", MARBLES).steps == 2


def test_a_client_goes_on_until_its_last_daemon_is_lost(start_daemon):
    daemons = [start_daemon(), start_daemon()]
    client = puzzled.Client([address for _, address in daemons], retry_time=3)
    for daemon, _ in daemons:
        assert {solution.steps for solution in client.solve_all("marbles", [MARBLES] * 200_000)} == {2}
        daemon.kill()
        daemon.wait()
    with pytest.raises(ConnectionError):
        client.solve("marbles", MARBLES)
