"""Look closely at one sentence."""

from collections.abc import Iterable
from dataclasses import replace

from verbwsd.corpora.reading import FilePath
from verbwsd.corpora.targets import marked_sentence
from verbwsd.errors import unknown_name
from verbwsd.features import display
from verbwsd.instances import Instance, normal_lemma
from verbwsd.model import explanation
from verbwsd.model.model import Model, chosen_model
from verbwsd.model.settings import choose_settings
from verbwsd.results.summaries import Explanation, SentenceFeatures
from verbwsd.syntax.selectors import SELECTORS


def extract_features(
    sentence: str | Instance,
    *,
    lemma: str | None = None,
    tree: bool = False,
    selector: str = "ptree",
    preset: str = "default",
    add: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    parser: str | None = None,
    cache: bool = True,
) -> SentenceFeatures:
    """One sentence's arguments and linguistic features.

    Args:
        sentence: A sentence with its verb in [brackets], or an `Instance`.
        lemma: The verb's lemma, where its form leaves doubt.
        tree: Whether to give the tree too, with the words that `selector` picks.
        selector: `window`, `depend`, `ptree` or `dtree`.
        preset, add, without, parser, cache: As for `train`.

    Example:
        >>> extract_features("He [kept] his face expressionless.", preset="paper").complement
        'small (ADJP): expressionless'
    """
    if selector not in SELECTORS:
        raise unknown_name("selector", selector, SELECTORS)
    settings = choose_settings(preset, add=add, without=without, parser=parser)
    extractor = settings.changed(without="network,encoder,background").extractor(cache)
    target = display.target_of(_instance(sentence, lemma), extractor)
    result = {"kind": "features", **display.describe_target(target)}
    result["features"] = display.named_features(target, extractor)
    if tree:
        weights = SELECTORS[selector](target.analysis, target.token)
        result |= {"selector": selector, "tree": display.tree_of(target, weights)}
    return SentenceFeatures(result)


def explain(
    model: Model | FilePath, sentence: str | Instance, *, lemma: str | None = None, cache: bool = True
) -> Explanation:
    """Why a model picks its sense for one sentence.

    Args:
        model: A model, its folder or a ready model's name.
        sentence: A sentence with its verb in [brackets], or an `Instance`.
        lemma: The verb's lemma, where its form leaves doubt.
        cache: Whether to use and keep cached analyses.

    Example:
        >>> explain("wordnet", "She [runs] a bakery.").senses[0].gloss
        'direct or control; projects, businesses, etc.'
    """
    found = explanation.explain(chosen_model(model), _instance(sentence, lemma), cache)
    return Explanation({"kind": "explain", **found})


def _instance(sentence: str | Instance, lemma: str | None) -> Instance:
    instance = marked_sentence(sentence) if isinstance(sentence, str) else sentence
    return replace(instance, lemma=normal_lemma(lemma)) if lemma else instance
