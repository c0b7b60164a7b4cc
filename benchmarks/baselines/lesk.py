"""Verbs by the Lesk method of NLTK or of pywsd.

python lesk.py nltk|pywsd CASES.json    Each case is a sentence, a lemma, and the offsets of the right synsets.
"""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    library, file = sys.argv[1:]
    cases = json.loads(Path(file).read_bytes())
    if library == "pywsd":
        from pywsd.lesk import adapted_lesk

        answers = [adapted_lesk(sentence, lemma, pos="v") for sentence, lemma, _ in cases]
    else:
        from nltk.wsd import lesk

        answers = [lesk(sentence.split(), lemma, "v") for sentence, lemma, _ in cases]
    right = sum(bool(answer) and answer.offset() in gold for answer, (_, _, gold) in zip(answers, cases, strict=True))
    print(f"{right / len(cases):.1%} of {len(cases)}")
