"""Parse a text with spaCy as it comes, paragraph by paragraph. It finds the verbs, and gives no senses.

python stock_spacy.py PIPELINE TEXT PROCESSES
"""

import sys
from pathlib import Path

import spacy

if __name__ == "__main__":
    pipeline, text, processes = sys.argv[1:]
    paragraphs = Path(text).read_text("utf-8").split("\n\n")
    docs = spacy.load(pipeline).pipe(paragraphs, n_process=int(processes), batch_size=64)
    print(sum(token.pos_ == "VERB" for doc in docs for token in doc), "verbs")
