import pytest
import spacy

from verbwsd.parsing import spacy_parser
from verbwsd.parsing.repairs import repaired
from verbwsd.parsing.sentences import split
from verbwsd.parsing.spacy_shortcuts import take_shortcuts
from verbwsd.resources.spacy_models import DEFAULT, spacy_pipeline


def test_the_parse_and_the_entities_are_stock_spacys(semcor):
    texts = {" ".join(line.text[start:end].split()) for line in semcor[:60] for start, end in split(line.text)}
    texts = [*sorted(texts), "I ca n't say I can't, in ca.", "?"]  # One spelling has two normal forms.
    folder = spacy_pipeline(DEFAULT)
    docs = list(spacy.load(folder, exclude=["attribute_ruler", "lemmatizer"]).pipe(texts))
    stock = [
        repaired(
            spacy_parser.Analysis(
                [token.text for token in doc],
                [token.tag_ for token in doc],
                [token.head.i for token in doc],
                [token.dep_ for token in doc],
            )
        )
        for doc in docs
    ]
    assert list(map(vars, spacy_parser.parse(folder, texts, entities=True, tokenised=False))) == list(map(vars, stock))
    entities = spacy_parser.find_entities(folder, texts, tokenised=False)
    assert entities == [[token.ent_type_ for token in doc] for doc in docs]


@pytest.mark.parametrize(("attribute", "is_shared"), [("PREFIX", True), ("TAG", False)])
def test_words_share_an_embedding_only_if_it_ignores_their_context(attribute, is_shared):
    nlp = spacy.blank("en")
    embed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": 8, "include_static_vectors": False}
    encode = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": 8, "window_size": 1, "maxout_pieces": 2}
    layers = {"embed": embed | {"attrs": ["NORM", attribute], "rows": [50, 50]}, "encode": encode | {"depth": 1}}
    model = nlp.add_pipe("tok2vec", config={"model": {"@architectures": "spacy.Tok2Vec.v2", **layers}}).model
    nlp.initialize()
    docs = [spacy.tokens.Doc(nlp.vocab, ["saw", "a", "saw"], tags=["VBD", "DT", "NN"])]
    (before,) = model.predict(docs)
    take_shortcuts(nlp)
    assert model.predict(docs)[0] == pytest.approx(before, abs=1e-5)
    assert any(layer.name == "embed_each_word_once" for layer in model.walk()) == is_shared
