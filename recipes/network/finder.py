"""Refit the student's roles on sentences whose every word is labelled, leaving its vectors as they are.

Most corpora label some verbs and no other word, so the teacher sees too many verbs in text that looks like them.
Here spaCy's tagger says which of the other words are none.
"""

from collections.abc import Iterator
from random import Random

import torch
from torch import Tensor, nn

from recipes.network.networks import Finder, Spelling, Student
from recipes.network.packing import pack
from recipes.network.questions import NEVER
from recipes.network.records import ANY_ROLE, Prepared, Sentence
from recipes.network.settings import Settings
from recipes.network.styles import restyled
from recipes.network.transformer import DEVICE
from verbwsd.encoders.inputs import STUDENT_ROOM
from verbwsd.encoders.roles import Role
from verbwsd.parallel import batches
from verbwsd.resources import spacy_models

# How often each source's sentences are read, each time in another style.
_READINGS = {"ewt": 3, "semcor": 0.6, "masc": 0.4, "glosses": 1, "made": 1, "classes": 1, "frames": 0.2, "nouns": 1}
_NO_VERB = 1 << Role.OTHER | 1 << Role.PARTICLE
_EPOCHS, _BATCH = 4, 512


def _completed(sentences: list[Sentence]) -> Iterator[Sentence]:
    import spacy
    from spacy.tokens import Doc

    tagger = spacy.load(spacy_models.spacy_pipeline(spacy_models.DEFAULT), enable=["tok2vec", "tagger"])
    tagged = tagger.pipe(Doc(tagger.vocab, sentence.words) for sentence in sentences)
    for sentence, words in zip(sentences, tagged, strict=True):
        roles = list(sentence.roles)
        for at, word in enumerate(words):
            # The tagger takes many a definition's verb for a noun.
            opens_definition = sentence.source == "glosses" and (at == 0 or words[at - 1].text in (";", ")", "or", ","))
            if roles[at] & 1 << Role.OTHER and not word.tag_.startswith("VB") and not opens_definition:
                roles[at] &= _NO_VERB if word.tag_ in ("RP", "RB", "IN") else 1 << Role.OTHER
            elif sentence.source == "masc" and not word.tag_.startswith("VB"):
                # Its verbs were picked by a tagger too, and include the modals.
                roles[at] = 1 << Role.OTHER if word.tag_ == "MD" else ANY_ROLE
        yield sentence._replace(roles=roles)


@torch.no_grad()
def labelled_states(student: Student, prepared: Prepared, settings: Settings) -> tuple[Tensor, Tensor]:
    """What the finder reads of each word, and the bits of the roles that the word may have."""
    random, spelling, texts = Random(0), Spelling(settings), []
    chosen = [sentence for sentence in prepared.train if random.random() < _READINGS[sentence.source]]
    for sentence in _completed(chosen):
        verbs = {at for at, roles in enumerate(sentence.roles) if not roles & _NO_VERB and roles >> Role.BASE}
        for _ in range(max(int(_READINGS[sentence.source]), 1)):
            kept = restyled(sentence.words, verbs, random, sentence.source == "made" and random.random() < 0.4)
            is_shouted = random.random() < 0.03
            text = spelling.for_student([word.upper() if is_shouted else word for _, word in kept])
            words = zip(kept, text.anchors, strict=False)
            known = [(anchor, sentence.roles[at]) for (at, word), anchor in words if at >= 0 and word[-1].isalpha()]
            texts.append((text, [pair for pair in known if pair[1] != ANY_ROLE]))
    states, labels = [], []
    for group in batches(texts, 4000, lambda pair: len(pair[0].ids)):
        rows, starts = pack([text for text, _ in group], STUDENT_ROOM)
        anchors = [start + anchor for start, (_, known) in zip(starts, group, strict=True) for anchor, _ in known]
        states.append(torch.cat(student.word_states(rows.to(DEVICE))[-2:], -1).flatten(0, 1)[anchors].half())
        labels += [roles for _, known in group for _, roles in known]
    return torch.cat(states), torch.tensor(labels, device=DEVICE)


def fit_finder(states: Tensor, labels: Tensor) -> dict[str, Tensor]:
    torch.manual_seed(0)
    finder = Finder(states.shape[1]).to(DEVICE)
    allowed = (labels[:, None] >> torch.arange(len(Role), device=DEVICE) & 1).bool()
    order = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(labels)).split(_BATCH)]
    optimiser = torch.optim.AdamW(finder.parameters(), weight_decay=0.05)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, len(order), pct_start=0.05, anneal_strategy="linear")
    for batch in order:
        chances = nn.functional.log_softmax(finder(states[batch].float()), -1)
        (-chances.masked_fill(~allowed[batch], NEVER).logsumexp(1).mean()).backward()
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
    return finder.state_dict()
