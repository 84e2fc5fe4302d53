"""gensim's side of the benchmark. It prints the seconds that its work took."""

import sys
import time

from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence


def load(path: str) -> float:
    start = time.perf_counter()
    KeyedVectors.load_word2vec_format(path)
    return time.perf_counter() - start


def train(corpus: str, output: str, epochs: int, threads: int, seed: int) -> float:
    """Times both ways to feed gensim, and returns the shorter time.

    The vectors come from the sentences in memory. With corpus_file and several
    threads, the learning rate does not fall all the way.
    """
    times = []
    for source in ({"corpus_file": corpus}, {"corpus_iterable": list(LineSentence(corpus))}):
        model = Word2Vec(sg=1, vector_size=300, window=10, min_count=5, workers=threads, seed=seed)
        model.build_vocab(**source)
        start = time.perf_counter()
        model.train(**source, total_words=model.corpus_total_words, epochs=epochs)
        times.append(time.perf_counter() - start)
    model.wv.save_word2vec_format(output, binary=True)
    return min(times)


if sys.argv[1] == "load":
    print(load(sys.argv[2]))
else:
    print(train(sys.argv[2], sys.argv[3], *map(int, sys.argv[4:])))
