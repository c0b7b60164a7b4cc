"""A model, and its answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from verbwsd.errors import InputError
from verbwsd.features.extraction import Extractor
from verbwsd.features.table import FeatureTable
from verbwsd.instances import Instance, Prediction
from verbwsd.inventories.base import SenseInventory
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.model import ready, saving
from verbwsd.model.candidates import Candidates, Options, Question, options_for
from verbwsd.model.contents import ModelContents
from verbwsd.model.labels import qualified
from verbwsd.model.makers import compare_makers
from verbwsd.model.phrasal import matches_at
from verbwsd.model.ranking import Ranking, rank, usual_sense
from verbwsd.model.scorers.classifiers import Classifiers
from verbwsd.model.scores import Scores
from verbwsd.model.verbs import with_trained_senses
from verbwsd.parallel import Runtime
from verbwsd.storage import Array, is_model

_ROWS_AT_ONCE = 10_000


class Model(ModelContents):
    """A sense inventory, the scorers that judge its senses, and the stacker that weighs them."""

    _is_checked = False

    def __repr__(self) -> str:
        if name := self.about.get("name"):
            return f"<verbwsd.Model: {name}>"
        return f"<verbwsd.Model: {len(self.verbs)} verbs, preset {self.settings.preset!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies leave the caches and the loaded networks behind."""
        return saving.from_bundle, (Model, saving.to_bundle(self))

    @classmethod
    def load(cls, source: str | PathLike[str]) -> "Model":
        """Open a model.

        Args:
            source: A model's folder, a ready model's name, or the folder of a network that the recipe made.
        """
        found = None if is_model(Path(source)) else ready.ready_model(str(Path(source)), cls)
        return found or saving.load(Path(source), cls)

    def save(self, folder: str | PathLike[str]) -> None:
        """Save atomically into `folder`, and never over one that is not a model."""
        saving.save(self, Path(folder))

    def predict(self, corpus: Any, *, jobs: int | None = None, cache: bool = True) -> list[Prediction]:
        """Answer for each instance of a corpus.

        Args:
            corpus: Anything that `read_corpus` takes, such as a list of sentences with the verb in [brackets].
            jobs: The number of workers. By default, one for each core.
            cache: Whether to use and keep cached analyses.

        Example:
            >>> Model.load("propbank").predict(["She [runs] a bakery."])[0].sense
            'run.01'
        """
        from verbwsd.corpora.reading import read_corpus

        instances = read_corpus(corpus)
        return self.answer_instances(instances, self.extract(instances, Runtime(jobs, cache)))

    @cached_property
    def inventory(self) -> SenseInventory:
        """Every sense that the model can answer with."""
        return with_trained_senses(self.listed, self.verbs)

    @property
    def classifiers(self) -> Classifiers | None:
        return next((scorer for scorer in self.scorers if isinstance(scorer, Classifiers)), None)

    @property
    def regularisation(self) -> float | None:
        """The classifiers' C."""
        return self.classifiers.regularisation if self.classifiers else None

    def gloss(self, lemma: str, label: str) -> str:
        """The definition of the sense that `label` names for `lemma`: the user's, or else the inventory's."""
        if own := self.glosses.get(f"{lemma}|{label}") or self.glosses.get(f"|{label}"):
            return own
        sense = self.inventory.sense(label, lemma)
        return self.inventory.definition(sense) if sense else ""

    def extractor(self, cache: bool = True, *, for_classifiers: bool = True) -> Extractor:
        """What extracts the groups that the scorers declare. A verb with no classifier needs fewer."""
        scorers = [scorer for scorer in self.scorers if for_classifiers or scorer is not self.classifiers]
        groups = {group for scorer in scorers for group in scorer.groups}
        return self.settings.extractor(cache, groups)

    def check_makers(self) -> None:
        """Load what the scorers need, and compare it with what the model was trained with. It is done once."""
        if not self._is_checked:
            compare_makers(str(self.folder or "the model"), self.makers, self.extractor().prepare())
            self._is_checked = True

    def extract(self, instances: Sequence[Instance], runtime: Runtime) -> FeatureTable:
        self.check_makers()
        return self.extractor(runtime.cache).extract(instances, runtime)

    def saw(self, table: FeatureTable) -> Array:
        """For each row of `table`, whether pretrained weights in this model were trained on its label."""
        marks = table.fingerprints
        return np.asarray(np.any([self.extractor().saw(marks), *(scorer.saw(marks) for scorer in self.scorers)], 0))

    def question(self, lemma: str, entry: str | None, table: FeatureTable | None = None, row: int = 0) -> Question:
        """What is asked of `lemma` with the phrasal mark `entry`. With no mark, `table` shows the possible phrases."""
        verb = self.inventory.verb_of(lemma)
        entry = entry or (lemma if lemma != verb else None)
        if entry or table is None:
            return Question(verb, entry)
        matches = matches_at(table, row, self._phrases(verb), by_words=self.settings.finds_phrases_by_words)
        return Question(verb, None, tuple(matches.items()))

    @cached_property
    def _phrases(self) -> Callable[[str], tuple[str, ...]]:
        return lru_cache(WORDS_REMEMBERED)(self.inventory.phrases)

    @cached_property
    def options(self) -> Callable[[Question], Options]:
        @lru_cache(WORDS_REMEMBERED)
        def options(question: Question) -> Options:
            found = options_for(question, self.verbs.get(question.verb), self.inventory)
            # Bare labels say nothing of phrasal verbs, so a mark that training never showed is no help.
            if not found.candidates and question.entry and self.inventory.verb_of(question.entry) == question.entry:
                return options(question._replace(entry=None))
            return found

        return options

    def candidates(self, questions: Sequence[Question]) -> Candidates | None:
        """The candidates of those `questions` that have any."""
        asked = {row: options for row, options in enumerate(map(self.options, questions)) if options.candidates}
        examples = [options.examples for options in asked.values()]
        return Candidates(np.array(list(asked)), list(asked.values()), np.concatenate(examples)) if asked else None

    def scores(self, candidates: Candidates, table: FeatureTable) -> list[Scores]:
        return [scorer.score(candidates, table) for scorer in self.scorers]

    def rank(self, questions: Sequence[Question], table: FeatureTable, top: int | None = None) -> list[Ranking]:
        """The `top` senses for each row of `table`, given its question."""
        found: dict[int, Ranking] = {}
        if candidates := self.candidates(questions):
            rankings = rank(candidates, self.scores(candidates, table), self.stacker, top)
            found = dict(zip(candidates.rows.tolist(), rankings, strict=True))
        return [found.get(row) or Ranking(self.options(question), "none") for row, question in enumerate(questions)]

    def answer_instances(self, instances: Sequence[Instance], table: FeatureTable) -> list[Prediction]:
        """Predict for `instances`, whose features are in `table`."""
        predictions = []
        for first in range(0, len(instances), _ROWS_AT_ONCE):
            some = instances[first : first + _ROWS_AT_ONCE]
            rows = table if len(some) == len(table) else table.take(range(first, first + len(some)))
            questions = [self.question(instance.lemma, instance.entry, rows, row) for row, instance in enumerate(some)]
            for instance, found, seen in zip(some, self.rank(questions, rows), self.saw(rows).tolist(), strict=True):
                labels = map(found.options.labels.__getitem__, found.places)
                ranking = tuple(zip(labels, found.probabilities, strict=True))
                predictions.append(Prediction(instance.id, instance.lemma, found.source, ranking, seen, found.fit))
        return predictions

    def usual_sense(self, lemma: str, entry: str | None = None) -> str | None:
        """The baseline's answer for `lemma` with the phrasal mark `entry`: its commonest sense, or else its first."""
        options = self.options(self.question(lemma, entry))
        return next((options.labels[place] for place in usual_sense(options, options.examples).places), None)

    def respelled(self, instances: Sequence[Instance]) -> list[Instance]:
        """`instances` with each gold label spelled as this model's answers spell that sense."""

        @lru_cache(None)
        def spelling(label: str, lemma: str) -> str:
            sense = self.listed.sense(label, lemma)
            if not sense:
                return label
            options = self.options(self.question(sense.entry, sense.entry))
            own = next((rival.label for rival in options.candidates if rival.sense == sense), sense.id)
            return qualified(sense) if sense.entry != lemma and own in options.shared_ids else own

        def respelled(instance: Instance) -> Instance:
            senses = tuple(spelling(label, instance.entry or instance.lemma) for label in instance.senses)
            return instance if senses == instance.senses else replace(instance, senses=senses)

        return list(map(respelled, instances))


def chosen_model(model: Model | str | PathLike[str] | None, preset: str = "default") -> Model:
    """`model`, loaded if it is a name or a folder; or, where there is none, the ready model of `preset`."""
    if model is not None:
        if preset != "default":
            raise InputError("a preset picks a ready model, so it cannot go with a model of your choice")
        return model if isinstance(model, Model) else Model.load(model)
    found = ready.ready_model(ready.FOR_PRESET.get(preset.lower(), ""), Model)
    if not found:
        raise InputError(
            f"the preset {preset!r} has no ready model; choose default or neural, "
            f"or make one with: verbwsd train semcor --preset {preset} -o MODEL"
        )
    return found
