"""FastHPOCR's side of the benchmark.

    peer.py OBO FOLDER ROUNDS

It indexes the ontology into the folder, unless that has an index. Then it reads the documents
as JSONL on standard input, and prints the seconds that loading took, those of its fastest
round, and the number of mentions.
"""

import contextlib
import json
import sys
import time
from pathlib import Path

from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO


def index_of(ontology: str, folder: Path) -> Path:
    """Returns the index, and says on standard error how long it took to make."""
    index = folder / "hp.index"
    if not index.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.redirect_stdout(sys.stderr):
            IndexHPO(ontology, str(folder)).index()
        print(f"FastHPOCR took {time.process_time():.0f} CPU seconds to index", file=sys.stderr)
    return index


def main(ontology: str, folder: str, rounds: int) -> None:
    index = index_of(ontology, Path(folder))
    start = time.perf_counter()
    annotator = HPOAnnotator(str(index))
    loading = time.perf_counter() - start
    texts = [json.loads(line)["text"] for line in sys.stdin]
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        mentions = sum(len(annotator.annotate(text)) for text in texts)
        times.append(time.perf_counter() - start)
    print(loading, min(times), mentions)


main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
