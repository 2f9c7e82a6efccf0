"""Write kgbuild/lexicon/word_counts.tsv.gz: in how many articles each common word occurs.

Usage: python scripts/make_word_counts.py DUMP...
"""

import re
import sys
from collections import Counter

from make_wordnet import write

from kgbuild.sources.dump import Dump
from kgbuild.sources.files import find_dumps

MIN_ARTICLES = 12
# Markup is full of the run-together keys that these counts are there to split.
MARKUP = re.compile(r"<[^<>]*>|\{\{[^{}]*\}\}|https?://\S+|^\s*[|!{].*|\b\w++ *=", re.MULTILINE)

counts: Counter[str] = Counter()
for source in find_dumps(sys.argv[1:]):
    for page in Dump(source):
        prose = MARKUP.sub(" ", page.text[page.text.find("'''") :])
        counts.update(set(re.findall(r"\b[a-z]{2,}\b", prose.lower())))
write("word_counts", {word: str(n) for word, n in counts.items() if n >= MIN_ARTICLES})
