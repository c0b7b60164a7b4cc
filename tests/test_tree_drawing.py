from nltk import Tree

import verbwsd
from verbwsd.reports.writing import tables_of


def drawn(sentence):
    result = verbwsd.extract_features(sentence, tree=True, preset="paper")
    return result["tree"], tables_of(result)[-1].rows


def test_the_brackets_are_the_tree_and_weights_stand_beside_their_words():
    nodes, rows = drawn("He [kept] his face expressionless while the old judge read the long verdict.")
    tree = Tree.fromstring(" ".join(line.lstrip("· ") for line, _ in rows))
    assert [phrase.label() for phrase in tree.subtrees()] == [node["label"] for node in nodes]
    assert tree.leaves()[:4] == ["He", "[kept]", "his", "face"]
    shown = [(line, *pair.split()) for line, weights in rows if weights for pair in weights.split(", ")]
    selected = [(node["word"], f"{node['weight']:.2f}") for node in nodes if node.get("weight")]
    assert selected
    assert [(word, weight) for _, word, weight in shown] == selected
    assert all(f" {word})" in line for line, word, _ in shown)


def test_words_that_look_like_markup_stay_words():
    nodes, rows = drawn("She [wrote] :) and x{0}y (twice).")
    text = " ".join(line for line, _ in rows)
    assert all(f"({node['label']} {node['word']})" in text for node in nodes if node.get("is_target") is False)
