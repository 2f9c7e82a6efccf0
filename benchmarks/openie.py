"""Sentences a second on one core, beside spaCy's bare tagger and parser: python benchmarks/openie.py DUMP"""

import os
import sys
import time
from itertools import islice

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import kgbuild
from kgbuild.api.openie import openie
from kgbuild.matching.documents import split_sentences
from kgbuild.matching.parsing import parser

PARSED, TAGGED, WARM_UP = 3000, 30_000, 100


def rate(read, sentences):
    """By CPU time, once the models are loaded."""
    list(read(sentences[-WARM_UP:]))
    start = time.process_time()
    for _ in read(sentences):
        pass
    return len(sentences) / (time.process_time() - start)


def main(dump):
    prose = (
        s.text for article in kgbuild.articles(dump) for s in split_sentences(article.sections)
    )
    sentences = list(islice(prose, TAGGED))
    bare = rate(lambda texts: parser().pipe(texts, batch_size=64), sentences[:PARSED])
    deep = rate(lambda texts: openie("\n\n".join(texts), "parse"), sentences[:PARSED])
    shallow = rate(lambda texts: openie("\n\n".join(texts), "pos"), sentences)
    print(f"spaCy's tagger and parser {bare:7,.0f} sentences a second")
    print(f"parse mode                {deep:7,.0f} ({deep / bare:.0%} of spaCy)")
    print(f"pos mode                  {shallow:7,.0f} ({shallow / deep:.1f} times parse mode)")


if __name__ == "__main__":
    main(sys.argv[1])
