"""A caller that `mypy --strict` must accept. Each `type: ignore` is an error that it must find."""

from typing import assert_type

import puzzled


def use(text: str, client: puzzled.Client) -> None:
    solution = puzzled.solve("snakes", text, moves=True)
    assert_type(solution.steps, int | None)
    if solution.error is not None:
        assert_type(solution.error["line"], int)
    assert_type(client.solve_all("snakes", [text])[0], puzzled.Solution)
    assert_type(puzzled.verify_all("marbles", [text], moves=["LDR"])[0].reason, str)
    assert_type(client.play("marbles", text, "L").choices[0].move, str)
    assert_type(puzzled.draw("marbles", text).svg, str)
    for row in puzzled.generate("marbles", 10, seed=1, steps=(4, 8), split="train"):
        assert_type(puzzled.reward([puzzled.prompt(row)], input=[text], judge=["13460"]), list[float])
    puzzled.solve("snakes", 3)  # type: ignore[arg-type]
    puzzled.generate("marbles", split="validation")  # type: ignore[arg-type]
