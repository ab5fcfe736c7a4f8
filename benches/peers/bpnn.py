"""The default network of `--method bpnn` in plain NumPy, to time ours against.

    OPENBLAS_NUM_THREADS=1 python bpnn.py MATRIX.csv

MATRIX.csv is what `testsift coverage convert --to csv` writes.
"""

import csv
import sys
import time

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

UNITS = (5, 5, 1)
RATE = 0.3
UPDATES = 15_000


def activations(inputs: Matrix, layers: list[tuple[Matrix, Matrix]]) -> list[Matrix]:
    values = [inputs]
    for weights, biases in layers:
        values.append(1 / (1 + np.exp(-(weights @ values[-1] + biases))))
    return values


def scores(coverage: Matrix, failed: Matrix) -> Matrix:
    """`coverage` has a row for each line and a column for each test."""
    random = np.random.default_rng(5)
    layers = [
        (0.01 * random.standard_normal((units, inputs)), np.zeros((units, 1)))
        for inputs, units in zip((len(coverage), *UNITS), UNITS)
    ]
    for _ in range(UPDATES):
        values = activations(coverage, layers)
        delta = (values.pop() - failed) / len(failed)
        for weights, biases in reversed(layers):
            below = values.pop()
            gradient = delta @ below.T
            biases -= RATE * delta.sum(axis=1, keepdims=True)
            if values:
                delta = (weights.T @ delta) * below * (1 - below)
            weights -= RATE * gradient
    return activations(np.eye(len(coverage)), layers)[-1]


def main(path: str) -> None:
    with open(path, newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    failed = np.array([row[1] == "fail" for row in rows], dtype=np.float64)
    coverage = np.array([row[2:] for row in rows], dtype=np.float64).T.copy()
    start = time.perf_counter()
    best = scores(coverage, failed).argmax()
    print(f"{time.perf_counter() - start:.2f} s; column {best} ranks first")


if __name__ == "__main__":
    main(sys.argv[1])
