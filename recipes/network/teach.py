"""Train the teacher: one encoder for verbs in context and for descriptions, which also learns each word's role."""

import gc
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from recipes.network.networks import Spelling, Teacher
from recipes.network.packing import Packed, Text, pack
from recipes.network.questions import NEVER, Questions, asked_in, priors
from recipes.network.records import ANY_ROLE, Prepared, Sentence
from recipes.network.schedule import Schedule
from recipes.network.settings import Settings
from recipes.network.styles import described, redescribed, restyled
from recipes.network.transformer import DEVICE
from verbwsd.encoders.inputs import TEACHER_ROOM, calmed
from verbwsd.encoders.roles import Role
from verbwsd.parallel import batches
from verbwsd.progress import log

# By source: the weight of its labels, and of the prior under them. A dictionary's examples follow no prior.
_SOURCES = {
    "semcor": (1.0, 0.8), "masc": (0.5, 0.8), "ewt": (0.8, 0.8), "glosses": (1.0, 0.0), "made": (0.4, 0.0),
    "frames": (0.6, 0.3), "classes": (1.0, 0.3),
}  # fmt: skip
_INVENTORY_WEIGHTS = (1.0, 1.0, 0.3)
_RIVALS = 3  # wrong senses that are encoded afresh for each question
_STEPS_BETWEEN_TABLES = 250
_FIT, _FIT_SCALE = 0.55, 12.0  # the cosine that parts right senses from wrong ones, and how sharply
_PASSAGE_WORDS = 110
_STYLES = 6  # of each description


class Batch(NamedTuple):
    rows: Packed
    words: Tensor  # the anchors of words whose role is known
    roles: Tensor
    verbs: Tensor  # one anchor for each question
    questions: Questions
    weights: Tensor  # questions by two, as in `_SOURCES`


class Batches(IterableDataset):
    """Passages without end: runs of a document's sentences, or single ones."""

    def __init__(self, prepared: Prepared, settings: Settings, spelling: Spelling, seed: int) -> None:
        self.prepared, self.settings, self.spelling, self.seed = prepared, settings, spelling, seed

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        number, workers = (worker.id, worker.num_workers) if worker else (0, 1)
        for epoch in count(self.seed):
            passages = self._passages(Random(epoch))
            groups = list(batches(passages, self.settings.teacher_words, lambda run: sum(len(s.words) for s in run)))
            for at in range(number, len(groups), workers):
                if any(sentence.questions for passage in groups[at] for sentence in passage):
                    yield self._batch(groups[at], Random(f"{epoch} {at}"))

    def _passages(self, random: Random) -> list[list[Sentence]]:
        passages: list[list[Sentence]] = []
        for document, sentences in groupby(self.prepared.train, lambda sentence: sentence.document):
            room = 0
            for sentence in sentences:
                if len(sentence.words) > room:
                    passages.append([])
                    room = _PASSAGE_WORDS if document and random.random() < 0.35 else 0
                passages[-1].append(sentence)
                room -= len(sentence.words)
        random.shuffle(passages)
        return passages

    def _batch(self, passages: list[list[Sentence]], random: Random) -> Batch:
        texts, known, asked = [], [], []
        for number, passage in enumerate(passages):
            words: list[str] = []
            places = []
            for sentence in passage:
                verbs = {at for at, roles in enumerate(sentence.roles) if roles != ANY_ROLE and roles >> Role.BASE}
                is_headline = sentence.source == "made" and random.random() < 0.3
                kept = restyled(sentence.words, verbs, random, is_headline)
                places.append({at: len(words) + place for place, (at, _) in enumerate(kept) if at >= 0})
                words += calmed([word for _, word in kept])
            texts.append(text := self.spelling.for_teacher(words))
            for sentence, moved in zip(passage, places, strict=True):
                anchors = {at: text.anchors[place] for at, place in moved.items() if place < len(text.anchors)}
                known += [(number, anchors[at], sentence.roles[at]) for at in anchors if sentence.roles[at] != ANY_ROLE]
                for question in sentence.questions:
                    if question.token in anchors:
                        asked.append((number, anchors[question.token], question, sentence.source))
                        if len(words) > 12 and random.random() < 0.04:
                            text.ids[anchors[question.token]] = self.spelling.mask
        rows, starts = pack(texts, TEACHER_ROOM)
        roles = torch.tensor([roles for *_, roles in known])[:, None] >> torch.arange(len(Role)) & 1
        words_at, verbs_at = (torch.tensor([starts[row[0]] + row[1] for row in part]) for part in (known, asked))
        questions = Questions.of([question for _, _, question, _ in asked])
        return Batch(
            rows, words_at, roles.bool(), verbs_at, questions, torch.tensor([_SOURCES[row[3]] for row in asked])
        )


@torch.no_grad()
def encoded(teacher: Teacher, texts: Sequence[Text], tokens: Sequence[Sequence[int]] | None = None) -> Tensor:
    """The vectors of some words of each text, or of its first."""
    was_training, found = teacher.training, []
    teacher.eval()
    for group in batches(range(len(texts)), 60_000 if DEVICE == "cuda" else 2000, lambda at: len(texts[at].ids)):
        rows, starts = pack([texts[at] for at in group], TEACHER_ROOM)
        anchors = [
            start + texts[at].anchors[min(token, len(texts[at].anchors) - 1)]
            for at, start in zip(group, starts.tolist(), strict=True)
            for token in (tokens[at] if tokens else [0])
        ]
        found.append(teacher.vectors_of(teacher(rows.to(DEVICE))[torch.tensor(anchors, device=DEVICE)]))
    teacher.train(was_training)
    return torch.cat(found)


def verb_vectors(teacher: Teacher, spelling: Spelling, sentences: Sequence[Sentence], reach: int) -> Tensor:
    """One vector for each question, from its sentence and `reach` words of its document on each side."""
    texts, tokens = [], []
    for at, sentence in enumerate(sentences):
        if sentence.questions:
            before, after = (
                [word for other in side if other.document == sentence.document != "" for word in calmed(other.words)]
                for side in (sentences[max(at - 2, 0) : at], sentences[at + 1 : at + 3])
            )
            before = before[max(len(before) - reach, 0) :]
            texts.append(spelling.for_teacher([*before, *calmed(sentence.words), *after[:reach]]))
            tokens.append([len(before) + asked.token for asked in sentence.questions])
    return encoded(teacher, texts, tokens)


class Objective:
    """Encoding every candidate at every step would be slow, so a table of older vectors picks the rivals."""

    def __init__(self, teacher: Teacher, prepared: Prepared, spelling: Spelling) -> None:
        self.teacher, self.meanings, self.spelling, self.random = teacher, prepared.meanings, spelling, Random(0)
        self.descriptions = [spelling.for_teacher(described(meaning)) for meaning in prepared.meanings]
        counts, self.prior = (part.to(DEVICE) for part in priors(prepared))
        self.inventories, self.concepts = torch.tensor(
            [(m.inventory, m.concept) for m in self.meanings], device=DEVICE
        ).T
        self.weights = (1 + counts / 20) ** -0.3 * torch.tensor(_INVENTORY_WEIGHTS, device=DEVICE)[self.inventories]
        self.table, self._restyled = torch.zeros(0), cache(self._in_style)
        gc.freeze()  # Searching the data for garbage would keep the GPU waiting.

    def _in_style(self, row: int, style: int) -> Text:
        return self.spelling.for_teacher(redescribed(self.meanings, row, Random(row * _STYLES + style)))

    def refresh(self) -> None:
        self.table = encoded(self.teacher, self.descriptions)

    def logits(self, questions: Questions, cosines: Tensor, prior_weight: Tensor | float) -> Tensor:
        biases = prior_weight * self.prior[questions.candidates] + questions.by_kind(self.teacher.kind_biases)
        return (self.teacher.log_scale.exp() * cosines + biases).masked_fill(questions.candidates < 0, NEVER)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        teacher, questions, weights = self.teacher, batch.questions.to(DEVICE), batch.weights.to(DEVICE)
        states = teacher(batch.rows.to(DEVICE))
        roles = teacher.roles_of(states[batch.words.to(DEVICE)]).masked_fill(~batch.roles.to(DEVICE), NEVER)
        verbs = teacher.vectors_of(states[batch.verbs.to(DEVICE)])
        with torch.no_grad():
            older = torch.einsum("qd,qcd->qc", verbs, self.table[questions.candidates])
            best, rows = self._chosen(questions, self.logits(questions, older, weights[:, 1:]))
        # A verb that has one sense gets another verb's definition as its rival.
        lonely = (batch.questions.candidates[:, 1:] < 0).all(1).nonzero()[:, 0]
        senses, decoys = self._described(rows.tolist(), batch.questions.candidates[lonely, 0].tolist())

        places = torch.full((len(self.meanings) + 1,), -1, device=DEVICE)
        places[rows] = torch.arange(len(rows), device=DEVICE)
        places = places[questions.candidates]
        fresh = questions._replace(
            candidates=questions.candidates.masked_fill(places < 0, -1), gold=questions.gold & (places >= 0)
        )
        everything = verbs @ senses.T
        cosines = everything.gather(1, places.clamp(min=0))
        right = cosines.masked_fill(~fresh.gold, -1).amax(1)
        wrong = cosines.masked_fill(fresh.gold | (places < 0), -1).amax(1)
        lonely = lonely.to(DEVICE)
        wrong = wrong.index_put((lonely,), (verbs[lonely] * decoys).sum(1))
        others = (self.inventories[rows] == self.inventories[best, None]) & (
            self.concepts[rows] != self.concepts[best, None]
        )
        others = others.scatter(1, places.clamp(min=0), False)
        apart = torch.cat([right[:, None], everything.masked_fill(~others, -1)], 1) * _FIT_SCALE
        weight = weights[:, 0] * self.weights[best]
        weight = weight / weight.sum()
        return {
            "senses": weight @ fresh.losses(self.logits(fresh, cosines, weights[:, 1:])),
            "fit": 0.15 * weight @ functional.softplus(_FIT_SCALE * torch.stack([_FIT - right, wrong - _FIT])).sum(0),
            "other verbs": 0.1 * weight @ -apart.log_softmax(1)[:, 0],
            "roles": -2 * roles.logsumexp(1).mean(),
        }

    def _chosen(self, questions: Questions, logits: Tensor) -> tuple[Tensor, Tensor]:
        """Each question's likeliest gold sense, and all the senses to encode."""
        noise = -torch.empty_like(logits).exponential_().clamp(min=1e-9).log()
        gold = logits.masked_fill(~questions.gold, NEVER).topk(min(2, logits.shape[1]))
        rivals = (logits + noise).masked_fill(questions.gold, NEVER).topk(min(_RIVALS, logits.shape[1]))
        rows = questions.candidates.gather(1, torch.cat([gold.indices, rivals.indices], 1))
        return rows[:, 0], rows[torch.cat([gold.values, rivals.values], 1) > NEVER / 2].unique()

    def _described(self, rows: list[int], lonely: list[int]) -> tuple[Tensor, Tensor]:
        draw = self.random.random
        texts = [
            self._restyled(row, int(draw() * _STYLES)) if draw() < 0.45 else self.descriptions[row] for row in rows
        ]
        for row in lonely:
            decoy = self.meanings[self.random.choice(rows)]
            synonyms = [name for name in decoy.synonyms if name != decoy.entry]
            texts.append(
                self.spelling.for_teacher(described(decoy._replace(entry=self.meanings[row].entry, synonyms=synonyms)))
            )
        packed, starts = pack(texts, TEACHER_ROOM)
        anchors = torch.tensor(starts + [text.anchors[0] for text in texts], device=DEVICE)
        vectors = self.teacher.vectors_of(self.teacher(packed.to(DEVICE))[anchors])
        return vectors[: len(rows)], vectors[len(rows) :]


def teach(prepared: Prepared, settings: Settings, work: Path) -> dict[str, Tensor]:
    torch.manual_seed(0)
    teacher, spelling = Teacher(settings).to(DEVICE), Spelling(settings)
    objective = Objective(teacher, prepared, spelling)
    sample = next(iter(Batches(prepared, settings, spelling, 0)))
    with torch.no_grad():
        states = teacher(sample.rows.to(DEVICE))[sample.words.to(DEVICE)].float()
        teacher.spread, teacher.centre = torch.std_mean(states, 0)
    trained = [parameter for parameter in teacher.parameters() if parameter.requires_grad]
    groups = [
        {"params": [part for part in trained if part.ndim > 1], "lr": settings.teacher_rate, "weight_decay": 0.05},
        {"params": [part for part in trained if part.ndim < 2], "lr": 4 * settings.teacher_rate, "weight_decay": 0},
    ]
    schedule = Schedule(teacher, groups, settings.teacher_steps, settings.teacher_seconds, work / "teacher.checkpoint")
    loader = DataLoader(
        Batches(prepared, settings, spelling, schedule.step), None, num_workers=min(settings.workers, 3)
    )
    dev = [sentence for sentence in prepared.dev if sentence.source in ("semcor", "semeval2007")]
    questions = Questions.of([asked for _, asked in asked_in(dev)]).to(DEVICE)
    for step, batch in zip(schedule, loader, strict=False):
        if step % _STEPS_BETWEEN_TABLES == 0 or step == 60 or not len(objective.table):
            objective.refresh()
        losses = objective.losses(batch)
        schedule.descend(sum(losses.values()))
        if schedule.is_due(6):
            objective.refresh()
            cosines = questions.cosines(verb_vectors(teacher, spelling, dev, 0), objective.table)
            right = questions.gold.gather(1, objective.logits(questions, cosines, 0.8).argmax(1, keepdim=True))
            accuracy = right[objective.inventories[questions.candidates[:, 0]] == 0].float().mean()
            shown = {name: round(loss.item(), 3) for name, loss in losses.items()}
            log.info("Teacher, step %d: dev %.3f, %s", step, accuracy, shown)
    return teacher.state_dict()
