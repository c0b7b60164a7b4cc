from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from recipes.network import schedule  # noqa: E402
from recipes.network.exclusion import Excluded  # noqa: E402
from recipes.network.packing import Text, pack  # noqa: E402
from recipes.network.styles import restyled  # noqa: E402
from verbwsd import overlap  # noqa: E402


@given(st.lists(st.integers(1, 16), min_size=1, max_size=40))
def test_packed_texts_stay_whole_and_apart(lengths):
    texts = [
        Text([100 * number + at for at in range(length)], [], [0] * length) for number, length in enumerate(lengths)
    ]
    rows, starts = pack(texts, 16)
    for number, (text, start) in enumerate(zip(texts, starts, strict=True)):
        row, column = divmod(start, 16)
        assert rows.ids[row, column : column + len(text.ids)].tolist() == text.ids
        assert rows.positions[rows.segments == number + 1].tolist() == list(range(len(text.ids)))


def test_a_restyled_word_keeps_its_place_in_the_original():
    words = "The crew will repair the sail , and it 's late .".split()
    styles = [restyled(words, {3}, Random(seed)) for seed in range(300)]
    assert all(dict(kept)[3].lower().endswith("repair") for kept in styles)
    texts = {" ".join(word for _, word in kept) for kept in styles}
    assert {"Repair the sail , and it 's late .", "the crew will repair the sail and its late"} <= texts


def test_a_copy_of_excluded_text_is_known_however_it_was_cut():
    excluded = Excluded()
    excluded.add("The old ferry didn't leave the harbour until the fog had lifted at noon.")
    assert excluded.holds("Later , the old ferry did n't leave the harbour until dusk".split())
    edited = "Our boat would leave the harbour until the foghorn blew"
    assert not excluded.holds(edited.split())
    assert excluded.holds(edited.split(), [overlap.fingerprints(edited, edited.index("leave"))])


def test_an_interrupted_run_ends_as_a_whole_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "_SECONDS_BETWEEN_CHECKPOINTS", -1)

    def train(name, stop=None):
        torch.manual_seed(0)
        network, steps = torch.nn.Linear(2, 1).to(schedule.DEVICE), []
        run = schedule.Schedule(network, [{"params": network.parameters(), "lr": 0.1}], 10, 1e9, tmp_path / name)
        for step in run:
            if step == stop:
                break
            steps.append(step)
            run.descend(network(torch.full((2,), float(step), device=schedule.DEVICE)).square().sum())
        return steps, network.weight.tolist()

    train("interrupted", stop=6)
    assert train("interrupted") == ([6, 7, 8, 9], train("whole")[1])
