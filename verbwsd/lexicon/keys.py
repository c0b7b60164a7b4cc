"""What a WordNet sense key says by itself, without opening WordNet."""

import re
import unicodedata

_KEY = re.compile(r"[^\s%]+%[1-5]:\d\d:\d\d:[^\s:]*:\d*")


def is_sense_key(label: str) -> bool:
    """
    >>> is_sense_key("keep%2:42:00::"), is_sense_key("keep.01")
    (True, False)
    """
    return "%" in label and bool(_KEY.fullmatch(label))


def key_lemma(key: str) -> str:
    """Senseval-2 spells the apostrophe of `wash_one's_hands` as a hyphen."""
    return key.partition("%")[0].replace("one-s_", "one's_")


def normal_label(label: str) -> str:
    """Sense keys have no letter case, and a satellite is %5 where UFSAC writes %3. Other labels stay as typed.

    >>> normal_label("Scrumptious%3:00:00:tasty:00"), normal_label("Manage")
    ('scrumptious%5:00:00:tasty:00', 'Manage')
    """
    label = label.strip()
    if not is_sense_key(label):
        return label
    return label.lower() if label.endswith("::") else label.lower().replace("%3:", "%5:")


def split_labels(cell: str) -> tuple[str, ...]:
    """`|` parts alternatives. So do spaces, commas and semicolons, but only between WordNet keys."""
    keys = re.split(r"[\s,;|]+", cell.strip())
    labels = keys if all(map(is_sense_key, keys)) else unicodedata.normalize("NFC", cell).split("|")
    return tuple(dict.fromkeys(normal_label(" ".join(label.split())) for label in labels if label.strip()))
