"""Registers the puzzles as datasets of reasoning-gym, and scores answers through it.

pip install reasoning-gym
python reasoning_gym_dataset.py
"""

from dataclasses import dataclass
from typing import Any, Literal

import reasoning_gym
from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset
from reasoning_gym.utils import extract_answer

import puzzled


@dataclass
class PuzzledConfig:
    puzzle: str = "marbles"
    steps: tuple[int, int] = (2, 8)
    unsolvable: float = 0.0
    split: Literal["train", "test"] = "train"
    seed: int | None = None
    size: int = 500


class PuzzledDataset(ProceduralDataset):  # type: ignore[misc]
    def __init__(self, config: PuzzledConfig) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        rows = puzzled.generate(
            config.puzzle,
            config.size,
            seed=self.seed,
            steps=config.steps,
            unsolvable=config.unsolvable,
            split=config.split,
        )
        self.rows = list(rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        row = self.rows[index]
        answer = "impossible" if row["moves"] is None else row["moves"]
        metadata = {**row, "source_dataset": "puzzled", "source_index": index}
        return {"question": puzzled.prompt(row), "answer": answer, "metadata": metadata}

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        row = entry["metadata"]
        return puzzled.reward([answer], judge=[row["judge"]], input=[row["input"]])[0]


register_dataset("puzzled", PuzzledDataset, PuzzledConfig)


def main() -> None:
    for puzzle in ("jelly", "monkey", "leetcode-909", "marbles"):
        dataset = reasoning_gym.create_dataset("puzzled", puzzle=puzzle, unsolvable=0.25, size=20, seed=1)
        score = reasoning_gym.get_score_answer_fn("puzzled")
        right = sum(score(extract_answer(f"Hm. <answer>{entry['answer']}</answer>"), entry) for entry in dataset)
        giving_up = sum(score("impossible", entry) for entry in dataset)
        unmarked = sum(score(extract_answer("I wonder."), entry) for entry in dataset)
        print(f"{puzzle}: of 20, right answers earn {right:g}, giving up {giving_up:g} and no answer {unmarked:g}")
        assert (right, giving_up, unmarked) == (20, 5, 0)


if __name__ == "__main__":
    main()
