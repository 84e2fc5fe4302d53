"""faiss's side of the benchmark. For each line on standard input, it prints the seconds of one search."""

import sys
import time

import faiss
import numpy as np


def main() -> None:
    names, dimension, queries, k, threads = map(int, sys.argv[1:])
    faiss.omp_set_num_threads(threads)
    random = np.random.default_rng(1)
    index = faiss.IndexFlatIP(dimension)
    index.add(random.random((names, dimension), dtype=np.float32) - np.float32(0.5))
    batch = random.standard_normal((queries, dimension), dtype=np.float32)
    for _ in sys.stdin:
        start = time.perf_counter()
        index.search(batch, k)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
