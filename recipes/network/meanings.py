"""The three inventories as one table, and labels as questions about its rows."""

from collections.abc import Iterable, Sequence
from functools import cache

from recipes.network.records import Meaning, Question
from recipes.network.settings import INVENTORIES
from verbwsd.encoders.phrases import KINDS, phrases_after
from verbwsd.encoders.weights import sense_hash
from verbwsd.instances import head_word
from verbwsd.inventories.base import Sense
from verbwsd.inventories.registry import named
from verbwsd.lexicon import wordnet

WORDNET, PROPBANK, VERBNET = range(3)
_LARGEST_FAMILY = 96


class Meanings:
    def __init__(self) -> None:
        self.inventories = [named(name) for name in INVENTORIES]
        self.senses: list[tuple[int, Sense]] = []
        self._rows: dict[int, int] = {}
        for number, inventory in enumerate(self.inventories):
            listed = (sense for entry in inventory.entries() for sense in inventory.senses(entry))
            # A roleset that several verbs share is described under the verb that names it.
            for sense in sorted(listed, key=lambda sense: not sense.id.startswith(sense.entry)):
                key = sense_hash(INVENTORIES[number], sense.entry, sense.id)
                if self._rows.setdefault(key, len(self.senses)) == len(self.senses):
                    self.senses.append((number, sense))
        self.descriptions = [self.inventories[number].describe(sense) for number, sense in self.senses]
        self.rows_of = cache(self._rows_of)

    def row(self, inventory: int, entry: str, sense_id: str) -> int | None:
        return self._rows.get(sense_hash(INVENTORIES[inventory], entry, sense_id))

    def _rows_of(self, inventory: int, entry: str) -> dict[str, int]:
        senses = self.inventories[inventory].senses(entry)
        return {sense.id: self._rows[sense_hash(INVENTORIES[inventory], entry, sense.id)] for sense in senses}

    def table(self) -> list[Meaning]:
        synsets = [wordnet.synset_of(sense.id) for number, sense in self.senses if number == WORDNET]
        first = {synset.id: row for row, synset in reversed(list(enumerate(synsets)))}
        table = []
        for row, ((number, sense), words) in enumerate(zip(self.senses, self.descriptions, strict=True)):
            if number == WORDNET:
                concept, relatives = first[synsets[row].id], [first[id] for id in synsets[row].related("@", "$")]
            else:
                keys = self.inventories[number].links(sense).wordnet
                concept, relatives = row, [self.row(WORDNET, "", key) for key in keys]
            described = words.definition, list(words.synonyms)
            table.append(Meaning(number, sense.entry, sense.id, sense.rank, *described, concept, relatives))
        return table

    def family(self, verbs: Sequence[str]) -> list[int]:
        """The senses of some verbs in every inventory, then those of their phrases, the commonest first."""
        inventories = list(enumerate(self.inventories))
        own = [row for verb in verbs for number, _ in inventories for row in self.rows_of(number, verb).values()]
        phrases = [
            (number, entry) for verb in verbs for number, listed in inventories for entry in listed.phrases(verb)
        ]
        phrasal = [row for phrase in phrases for row in self.rows_of(*phrase).values()]
        phrasal.sort(key=lambda row: -self.senses[row][1].count)
        return list(dict.fromkeys(own + phrasal))[: max(_LARGEST_FAMILY, len(own))]

    def question(
        self, inventory: int, words: Sequence[str], token: int, lemma: str, ids: Iterable[str], marked: bool = False
    ) -> Question | None:
        """The verb's senses and those of its phrases that match, as in raw text. A right phrase is always offered.

        Some corpora give a phrasal verb its verb's sense. Those are `marked`: no wrong phrase is offered.
        """
        verb, ids = head_word(lemma), set(ids)
        phrases = self.inventories[inventory].phrases(verb)
        matched = phrases_after([word.lower() for word in words], token, phrases)
        kinds = {verb: 0} | {entry: 1 + KINDS.index(kind) for entry, (kind, _) in matched.items()}
        right = [entry for entry in kinds if not ids.isdisjoint(self.rows_of(inventory, entry))]
        if not right:
            right = [entry for entry in phrases if not ids.isdisjoint(self.rows_of(inventory, entry))][:1]
            kinds |= dict.fromkeys(right, len(KINDS))
        right = [lemma] if inventory == VERBNET and lemma in right else right
        offered = {
            row: kind
            for entry, kind in kinds.items()
            if entry in right or not marked
            for row in self.rows_of(inventory, entry).values()
        }
        gold = {row for entry in right for id, row in self.rows_of(inventory, entry).items() if id in ids}
        return Question(token, list(offered), list(offered.values()), sorted(gold)) if gold else None

    def class_question(self, words: Sequence[str], asked: Question) -> Question | None:
        """The same verb's VerbNet class, by the links from its one sense or roleset."""
        number, sense = self.senses[asked.gold[0]]
        verbnet = self.inventories[VERBNET]
        classes = [
            other.id
            for other in verbnet.senses(sense.entry)
            if sense.id in (verbnet.links(other).wordnet if number == WORDNET else verbnet.links(other).others)
        ]
        question = self.question(VERBNET, words, asked.token, sense.entry, classes) if classes else None
        return question if question and len(asked.gold) == 1 and len(question.gold) < len(question.candidates) else None
