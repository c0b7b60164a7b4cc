"""Lu, Huang & Zhu's selected words, as weighted features."""

from functools import partial

from verbwsd.features.group import Features, Group, Need
from verbwsd.features.target import Target
from verbwsd.syntax.selectors import SELECTORS


def selected_words(selector: str, target: Target) -> Features:
    weights = target.tree_words if selector == "ptree" else SELECTORS[selector](target.analysis, target.token)
    lemmas = target.analysis.lemmas
    # Both tree selectors list the heaviest first, so going backwards a repeated word keeps its best weight.
    return {lemmas[token]: weight for token, weight in reversed(weights.items())}


GROUPS = [
    Group("ptree", "tree-words", partial(selected_words, "ptree"), 0.4),
    Group("dtree", "tree-words", partial(selected_words, "dtree"), 0.3),
    Group("window", "plain-words", partial(selected_words, "window"), 0.25, needs=Need.TOKENS),
    Group("depend", "plain-words", partial(selected_words, "depend"), 0.3),
]
