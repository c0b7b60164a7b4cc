"""The student's lessons: restyled sentences and descriptions, with the teacher's roles and vectors."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from recipes.network.networks import Spelling, Teacher
from recipes.network.packing import Packed, pack
from recipes.network.records import Prepared
from recipes.network.schedule import load, save
from recipes.network.settings import Settings
from recipes.network.styles import described, redescribed, restyled
from recipes.network.transformer import DEVICE
from verbwsd.encoders.inputs import STUDENT_ROOM, TEACHER_ROOM, calmed
from verbwsd.encoders.roles import Role
from verbwsd.progress import log

Lesson = dict[str, Tensor]
_DESCRIPTIONS, _LABELLED = 0.18, 0.25  # shares of the texts; the rest is unlabelled
_SAVED_TOGETHER = 250


class Drafts(Dataset):
    """Lessons that the teacher has yet to label."""

    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        self.prepared, self.settings, self.spelling = prepared, settings, Spelling(settings)
        self.families = {form: number for number, form in enumerate(prepared.families)}
        self.common = [
            row for sentence in prepared.train for asked in sentence.questions for row in asked.candidates[:12]
        ]

    def __getitem__(self, number: int) -> Lesson:
        random, total = Random(number), 0
        for_teacher, for_student, words = [], [], []
        while total < self.settings.lesson_words:
            is_description = random.random() < _DESCRIPTIONS
            text = self._description(random) if is_description else self._sentence(random)
            shouted = not is_description and random.random() < 0.04
            for_teacher.append(self.spelling.for_teacher(text if is_description else calmed(text)))
            for_student.append(self.spelling.for_student([word.upper() for word in text] if shouted else text))
            anchors = zip(text, for_teacher[-1].anchors, for_student[-1].anchors, strict=False)
            for token, (word, *both) in enumerate(anchors):
                family = self.families.get(word.lower(), -1)
                # A caller may ask for any word's vector, such as an auxiliary's or a participle's.
                is_forced = token == 0 if is_description else family >= 0 and random.random() < 0.06
                words.append((len(for_teacher) - 1, *both, family, is_forced, not is_description))
            total += len(text)
        texts, *anchors, families, forced, is_sentence = torch.tensor(words).T
        lesson = {"families": families, "forced": forced.bool(), "is_sentence": is_sentence.bool()}
        sides = (("teacher", for_teacher, TEACHER_ROOM), ("student", for_student, STUDENT_ROOM))
        for (name, spelled, room), own in zip(sides, anchors, strict=True):
            rows, starts = pack(spelled, room)
            lesson |= {f"{name} rows": torch.stack(rows), f"{name} words": torch.from_numpy(starts)[texts] + own}
        return lesson

    def _sentence(self, random: Random) -> list[str]:
        if random.random() < _LABELLED:
            words = random.choice(self.prepared.train).words
        else:
            words = random.choice(self.prepared.unlabelled).split(" ")
        swaps = self.prepared.swaps
        if random.random() < 0.4:
            swapped = (
                random.choice(swaps[word]) if word in swaps and random.random() < 0.6 else word for word in words
            )
            words = " ".join(swapped).split(" ")
        if len(words) > 14 and random.random() < 0.2:
            start = random.randrange(len(words) - 8)
            words = words[start : start + random.randint(8, 20)]
        verbs = {at for at, word in enumerate(words) if word in self.families and word not in ("be", "have")}
        return [word for _, word in restyled(words, verbs, random)]

    def _description(self, random: Random) -> list[str]:
        """A sense of the inventories', or one that they lack: a relative's definition, or a verb phrase."""
        meanings, kind = self.prepared.meanings, random.random()
        row = random.choice(self.common) if random.random() < 0.4 else random.randrange(len(meanings))
        if kind < 0.55:
            return described(meanings[row]) if kind < 0.2 else redescribed(meanings, row, random)
        other = random.choice(meanings[row].relatives or [row]) if kind < 0.75 else random.randrange(len(meanings))
        definition = meanings[other].definition
        if kind > 0.85:
            definition = (
                random.choice(self.prepared.unlabelled).partition(" to ")[2][:80].rpartition(" ")[0] or definition
            )
        elif random.random() < 0.5:
            swaps = self.prepared.swaps
            definition = " ".join(random.choice(swaps.get(word, [word])) for word in definition.split())
        synonyms = meanings[other].synonyms[: random.randrange(5)]
        return described(meanings[row]._replace(definition=definition, synonyms=synonyms))


@torch.no_grad()
def _labelled(teacher: Teacher, draft: Lesson) -> Lesson:
    draft = {name: part.to(DEVICE, non_blocking=True) for name, part in draft.items()}
    states = teacher(Packed._make(draft["teacher rows"].long()))[draft["teacher words"]]
    roles = teacher.roles_of(states).exp()
    asked = (draft["forced"] | (draft["is_sentence"] & (roles[:, Role.COPULA :].sum(1) > 0.15))).nonzero()[:, 0]
    asked = asked[draft["student words"][asked].argsort()]
    # The student takes its queries as a grid, with as many columns as the fullest row needs.
    places, rows = draft["student words"][asked], draft["student rows"]
    row = places // STUDENT_ROOM
    column = torch.arange(len(row), device=DEVICE) - torch.searchsorted(row, row)
    queries = places.new_zeros(rows.shape[1], -(-(int(column.max()) + 1) // 8) * 8)
    queries[row, column] = places % STUDENT_ROOM
    return {
        "rows": rows.short(),
        "words": draft["student words"].int(),
        "roles": roles.half(),
        "queries": queries,
        "asked": row * queries.shape[1] + column,
        "vectors": teacher.vectors_of(states[asked]).half(),
        "families": draft["families"][asked],
    }


def lessons(teacher: Teacher, prepared: Prepared, settings: Settings, work: Path) -> Iterator[Lesson]:
    """Those that were saved before, then new ones."""
    done = 0
    while (path := work / f"lessons.{done}").exists():
        yield from (saved := load(path))
        done += len(saved)
    began, group = time.monotonic(), []
    loader = DataLoader(
        Drafts(prepared, settings), None, sampler=range(done, settings.lessons), num_workers=settings.workers
    )
    for draft in loader if done < settings.lessons else ():
        group.append(_labelled(teacher, draft))
        is_late = time.monotonic() - began > settings.lesson_seconds
        if len(group) == _SAVED_TOGETHER or done + len(group) == settings.lessons or is_late:
            save(work / f"lessons.{done}", group)
            yield from group
            done, group = done + len(group), []
        if is_late:
            break
    log.info("%d lessons", done)
