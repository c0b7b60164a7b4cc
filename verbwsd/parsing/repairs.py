"""Mend a mistake of spaCy's that would hide a verb's complement."""

from verbwsd.lexicon import wordnet
from verbwsd.parsing.analysis import Analysis


def repaired(analysis: Analysis) -> Analysis:
    """In "kept his face expressionless", an adjective is taken for the object's head noun.

    Where WordNet knows the word as an adjective alone, the noun before it becomes the object, and it the predicate.
    """
    heads, relations = analysis.heads, analysis.relations
    for token in range(1, len(heads)):
        noun = token - 1
        if relations[noun] == "compound" and relations[token] == "dobj" and heads[noun] == token:
            word = analysis.words[token]
            if wordnet.is_lemma(word, "a") and not wordnet.is_lemma(word, "n"):
                heads[:noun] = [noun if head == token else head for head in heads[:noun]]
                heads[noun], relations[noun] = heads[token], "dobj"
                relations[token], analysis.tags[token] = "oprd", "JJ"
    return analysis
