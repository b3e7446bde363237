"""Measure what discovered negative categories add when few categories are given.

    python benchmarks/discovery.py WORKSPACE CORPUS GOLD_FILE [--given 3] [--choices 12]

Prints a markdown table over random choices of categories. Each cell is strict / judged precision.
"""

import random
from itertools import combinations

import numpy as np
from lexicons import Bench, parser, precision


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--given", type=int, default=3, help="categories in each choice")
    command.add_argument("--choices", type=int, default=12)
    command.add_argument("--size", type=int, default=200)
    arguments = command.parse_args()
    bench = Bench(arguments)
    choices = list(combinations(bench.seeds, arguments.given))
    random.Random(0).shuffle(choices)

    print("| Categories | Without discovery | With |\n|---|---|---|")
    table = []
    for names in choices[: arguments.choices]:
        seeds = {name: bench.seeds[name] for name in names}
        grown = (bench.grow(seeds, arguments.size, discover=each) for each in (False, True))
        table.append(np.array([precision(rows) for rows in grown]))
        print_row(", ".join(names), table[-1])
    print_row("Mean", np.mean(table, axis=0))


def print_row(name: str, cells: np.ndarray) -> None:
    shown = (f"{strict:.3f} / {judged:.3f} |" for strict, judged in cells)
    print(f"| {name} |", *shown, flush=True)


if __name__ == "__main__":
    main()
