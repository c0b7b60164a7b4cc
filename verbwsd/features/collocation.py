"""Collocation features: the words and tags around the verb, and their short sequences."""

from verbwsd.features.group import Features, Group, Need
from verbwsd.features.target import Target


def around(items: list[str], token: int) -> list[str]:
    """Five items with the token's in the middle, padded at the sentence's edges."""
    return ["<s>"] * (2 - token) + items[max(0, token - 2) : token + 3] + ["</s>"] * (token + 3 - len(items))


def words(target: Target) -> Features:
    a, b, verb, c, d = around(target.analysis.lowered, target.token)
    return f"word-2={a}", f"word-1={b}", f"word={verb}", f"word+1={c}", f"word+2={d}"


def tags(target: Target) -> Features:
    a, b, verb, c, d = around(target.analysis.tags, target.token)
    return f"tag-2={a}", f"tag-1={b}", f"tag={verb}", f"tag+1={c}", f"tag+2={d}"


def sequences(target: Target) -> Features:
    features = []
    for kind, items in (("words", target.analysis.lowered), ("tags", target.analysis.tags)):
        a, b, _, c, d = around(items, target.token)
        features += [f"{kind}={a} {b} _", f"{kind}={b} _ {c}", f"{kind}=_ {c} {d}"]
    return features


GROUPS = [
    Group("words", "collocation", words, 0.35, needs=Need.TOKENS),
    Group("tags", "collocation", tags, 0.2, needs=Need.TOKENS),
    Group("sequences", "collocation", sequences, 0.2, needs=Need.TOKENS),
]
