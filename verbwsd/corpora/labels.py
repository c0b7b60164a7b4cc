"""Checks that a corpus's labels are labels, and are spelled alike."""

from collections import Counter, defaultdict

from verbwsd import limits
from verbwsd.errors import InputError, preview
from verbwsd.instances import Corpus, Instance
from verbwsd.lexicon.keys import is_sense_key

_MANY_LINES = 20  # of one verb; with so many, some senses recur


def is_placeholder(label: str) -> bool:
    """What tools and people write for "no label"."""
    return not label.strip(" -_–—")


class Spellings:
    """Refuses a label that differs from an earlier one of its verb only in letter case."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], tuple[str, str]] = {}

    def check(self, instance: Instance, place: str) -> None:
        for sense in instance.senses:
            other, where = self._first.setdefault((instance.lemma, sense.casefold()), (sense, place))
            if other != sense:
                raise InputError(
                    f"the label {sense!r} differs only in letter case from {other!r} in {where}; "
                    "spell them alike, or rename one"
                )


def check_labels(*corpora: Corpus) -> None:
    """Refuse corpora that will be used together if their labels clash, or are too many to be senses."""
    spellings = Spellings()
    for corpus in corpora:
        _check_variety(corpus)
        for instance in corpus:
            place = f"{corpus.name}, instance {instance.id}"
            try:
                spellings.check(instance, place)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None


def _check_variety(corpus: Corpus) -> None:
    """A column of ids, dates or notes that was taken for the labels would train for minutes, to no end."""
    by_verb: dict[str, Counter[str]] = defaultdict(Counter)
    for instance in corpus:
        if instance.senses and not is_sense_key(instance.senses[0]):
            by_verb[instance.lemma][instance.senses[0]] += 1
    suspect = [
        labels
        for labels in by_verb.values()
        if len(labels) > limits.LABELS or len(labels) >= max(_MANY_LINES, 0.95 * labels.total())
    ]
    if (distinct := len({label for labels in suspect for label in labels})) > limits.LABELS:
        raise InputError(
            f"{corpus.name}: {distinct:,} different labels ({preview([label[:30] for label in suspect[0]], 3)}) "
            "are too many to be senses; name the right column with --column sense=NAME"
        )
