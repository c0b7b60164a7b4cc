"""The teacher and the student, as they are trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoTokenizer

from recipes.network.packing import Packed, Text, text_of
from recipes.network.settings import REVISIONS, Settings
from recipes.network.transformer import PRECISION, Dense, Layer, Norm, attention_mask, pretrained_weights, vocabulary_of
from verbwsd.encoders.inputs import SHAPES, STUDENT_ROOM, TEACHER_ROOM, speller
from verbwsd.encoders.phrases import KINDS
from verbwsd.encoders.roles import Role
from verbwsd.encoders.teacher import cased_speller
from verbwsd.encoders.word_pieces import WordPieces

_FIRST_POSITION = 2  # RoBERTa's
_FINDER_UNITS = 192


class Spelling:
    """Words as each network's subwords."""

    def __init__(self, settings: Settings) -> None:
        teacher = AutoTokenizer.from_pretrained(
            settings.teacher_encoder, revision=REVISIONS.get(settings.teacher_encoder)
        )
        student = WordPieces(vocabulary_of(settings.student_encoder))
        self._cased, self._uncased = cased_speller(teacher.backend_tokenizer), speller(student.ids, cased=False)
        self._ends, self.mask = (teacher.bos_token_id, teacher.eos_token_id), teacher.mask_token_id
        self._opening = student.numbers["[CLS]"]

    def for_teacher(self, words: Sequence[str]) -> Text:
        return text_of(list(map(self._cased, words)), TEACHER_ROOM, *self._ends)

    def for_student(self, words: Sequence[str]) -> Text:
        return text_of(list(map(self._uncased, words)), STUDENT_ROOM, self._opening)


class Teacher(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        config, weights = pretrained_weights(settings.teacher_encoder)
        positions = (
            weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"]
        )
        self.register_buffer("words", weights["embeddings.word_embeddings.weight"], persistent=False)
        self.register_buffer("positions", positions[_FIRST_POSITION:], persistent=False)
        self.norm = Norm(weights, "embeddings", config["layer_norm_eps"])
        self.layers = nn.ModuleList(
            Layer(config, weights, at, 0.1, settings.rank) for at in range(settings.teacher_layers)
        )
        for module in self.modules():
            if isinstance(module, Norm):
                module.requires_grad_(False).to(PRECISION)
        # A few of RoBERTa's dimensions dwarf the rest, so the heads read standardised states.
        width = config["hidden_size"]
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.projection, self.roles = nn.Linear(width, settings.dimensions), nn.Linear(width, len(Role))
        self.log_scale = nn.Parameter(torch.tensor(20.0).log())
        self.kind_biases = nn.Parameter(torch.zeros(len(KINDS)))

    def forward(self, rows: Packed) -> Tensor:
        """Every subword's state, with the rows read as one."""
        states = self.norm((self.words[rows.ids] + self.positions[rows.positions]).to(PRECISION))
        mask = attention_mask(rows.segments, rows.segments)
        for layer in self.layers:
            states = layer(states, mask)
        return states.flatten(0, 1)

    def vectors_of(self, states: Tensor) -> Tensor:
        return functional.normalize(self.projection((states.float() - self.centre) / self.spread), dim=-1)

    def roles_of(self, states: Tensor) -> Tensor:
        return self.roles((states.float() - self.centre) / self.spread).log_softmax(-1)


class Student(nn.Module):
    """Its lower layers find the verbs. Its upper layers run on those alone, and all read the same keys and values."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        config, weights = pretrained_weights(settings.student_encoder)
        width, lower = config["hidden_size"], settings.word_layers
        self.words = nn.Parameter(weights["embeddings.word_embeddings.weight"])
        self.positions = nn.Parameter(weights["embeddings.position_embeddings.weight"][:STUDENT_ROOM].clone())
        self.shapes = nn.Parameter(weights["embeddings.token_type_embeddings.weight"][0].repeat(SHAPES, 1))
        self.norm = Norm(weights, "embeddings", config["layer_norm_eps"])
        self.word_layers = nn.ModuleList(
            Layer(config, weights, at, 0.05, units=settings.word_units) for at in range(lower)
        )
        self.verb_layers = nn.ModuleList(
            Layer(config, weights, lower + at, 0.05, units=settings.verb_units) for at in range(settings.verb_layers)
        )
        first = self.verb_layers[0].attend
        self.memory = Dense(first.weight.data[width:], first.bias.data[width:])
        for layer in self.verb_layers:
            layer.attend = Dense(layer.attend.weight.data[:width], layer.attend.bias.data[:width])
        self.projection, self.roles = nn.Linear(width, settings.dimensions), nn.Linear(width, len(Role))

    def word_states(self, rows: Packed) -> list[Tensor]:
        """Every subword's state after each of the lower layers."""
        states = functional.embedding(rows.ids, self.words).to(PRECISION)
        for index, table in ((rows.positions, self.positions), (rows.shapes, self.shapes)):
            # A product, because the gradient of a look-up in a small table is slow to add up.
            chosen = index[..., None] == torch.arange(len(table), device=index.device)
            states = states + chosen.to(PRECISION) @ table.to(PRECISION)
        found, mask = [self.norm(states)], attention_mask(rows.segments, rows.segments)
        for layer in self.word_layers:
            found.append(layer(found[-1], mask))
        return found

    def forward(self, rows: Packed, queries: Tensor) -> tuple[Tensor, Tensor]:
        """Every subword's roles, and the vectors at some `queries` of each row."""
        states = self.word_states(rows)[-1]
        memory, mask = self.memory(states), attention_mask(rows.segments.gather(1, queries), rows.segments)
        verbs = states.gather(1, queries[..., None].expand(-1, -1, states.shape[-1]))
        for layer in self.verb_layers:
            verbs = layer(verbs, mask, memory)
        return self.roles(states.float()).log_softmax(-1), functional.normalize(self.projection(verbs.float()), dim=-1)


class Finder(nn.Module):
    """A word's role from its states in the student's last two lower layers. It ships in place of `Student.roles`."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden, self.dropout, self.roles = (
            nn.Linear(width, _FINDER_UNITS),
            nn.Dropout(0.1),
            nn.Linear(_FINDER_UNITS, len(Role)),
        )

    def forward(self, states: Tensor) -> Tensor:
        return self.roles(self.dropout(self.hidden(states).relu()))
