"""Others' pretrained encoders, from the hub or a folder: loading one, and its vector for a word in its text."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from verbwsd.cache import folder_stamp, remembered
from verbwsd.errors import ResourceError, missing_extra
from verbwsd.parallel import batches, pools
from verbwsd.progress import bar
from verbwsd.storage import Array

DEFAULT = "FacebookAI/roberta-large"
Place = tuple[str, int]  # a text, and the position of a word in it
Input = tuple[tuple[int, ...], int]  # a text's ids, and one token among them
_MOST_LAYERS = 12  # Senses are clearest half-way up a large encoder, so its top half is never run.
_AVERAGED_LAYERS = 4
_BATCH_TOKENS = 512
_SAVED_TOGETHER = 1000  # An interrupted run resumes from the last such group of words.
_in_use = threading.Lock()  # Threads share one copy, and one pass already uses every core.


def full_name(encoder: str) -> str:
    """Spell an encoder so that it means the same from any working folder."""
    return str(Path(encoder).absolute()) if Path(encoder).is_dir() else encoder


def identity(name: str, revision: str | None = None) -> str:
    """What tells the vectors of the encoder `name`, at a hub `revision`, from another's."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise missing_extra("the encoder", "neural")
    version = folder_stamp(Path(name)) if Path(name).is_dir() else revision or _commit(name)
    return f"encoder-2 {name} {version} {precision()}"


@cache
def _commit(name: str) -> str:
    """The hub's revision of a model: the one on disk if there is one, since asking an absent hub takes minutes."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, "config.json")
        return Path(found if isinstance(found, str) else hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # The hub's errors derive from its HTTP client's, which differs by version.
        raise _unloadable(name, error) from None


def _unloadable(name: str, error: Exception) -> ResourceError:
    return ResourceError(f"cannot load the encoder {name!r}: {str(error).strip().partition(chr(10))[0]}")


@cache
def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


@cache
def precision() -> str:
    """bfloat16 where the hardware multiplies it natively. Emulated, it is slower than float32."""
    import torch

    if device() == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        flags: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)() if device() == "cpu" else {}
        is_native = flags.get("avx512_bf16") or flags.get("amx_bf16")
    return "bfloat16" if is_native else "float32"


def threads() -> int:
    """As many as PyTorch would use, which `OMP_NUM_THREADS` limits."""
    import torch

    return min(torch.get_num_threads(), pools.cores())


def load(name: str, revision: str | None, layers: int) -> tuple[Any, Any]:
    """The tokenizer, and the lowest `layers` of the model, in float32 on the CPU. Files on disk come first."""
    import torch
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()  # It would list the layers that we leave out on purpose.
    logging.disable_progress_bar()
    revision = None if Path(name).is_dir() else revision or _commit(name)

    def fetched(kind: Any, **options: Any) -> Any:
        get = partial(kind.from_pretrained, name, revision=revision, trust_remote_code=False, **options)
        try:
            found = get(local_files_only=True)
            # Some versions make an empty tokenizer where its files are missing.
            return get() if kind is AutoTokenizer and len(found) <= len(found.all_special_ids) else found
        except Exception:  # Missing files raise errors of many kinds.
            return get()

    try:
        config = fetched(AutoConfig)
        config.num_hidden_layers = min(config.num_hidden_layers, layers)
        tokenizer, model = fetched(AutoTokenizer), fetched(AutoModel, config=config, dtype=torch.float32)
    except Exception as error:  # as above, and safetensors' own for a damaged file
        raise _unloadable(name, error) from None
    if not tokenizer.is_fast:
        raise ResourceError(f"the encoder {name!r} has no fast tokenizer, which is needed to find the verb")
    return tokenizer, (model.get_encoder() if config.is_encoder_decoder else model).eval()


def on_device(model: Any) -> Any:
    """`model` on this machine's best device, in the precision that is fastest there."""
    import torch

    return model.to(device(), getattr(torch, precision()))


def states(tokenizer: Any, model: Any, inputs: Sequence[Input], layers: int, batch_tokens: int) -> Array:
    """For each input's ids and one token among them, that token's states in the top `layers`."""
    import torch

    wanted: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
    for number, (ids, token) in enumerate(inputs):
        wanted[ids].append((number, token))
    found = np.zeros((len(inputs), min(layers, model.config.num_hidden_layers), model.config.hidden_size), np.float32)
    for batch in batches(sorted(wanted, key=len), batch_tokens, len):
        padded = torch.tensor([[*ids, *[-1] * (len(batch[-1]) - len(ids))] for ids in batch], device=model.device)
        rows, numbers, tokens = zip(
            *((row, *pair) for row, ids in enumerate(batch) for pair in wanted[ids]), strict=True
        )
        with torch.inference_mode():
            filled = torch.where(padded < 0, tokenizer.pad_token_id or 0, padded)
            output = model(input_ids=filled, attention_mask=(padded >= 0).long(), output_hidden_states=True)
            top = [layer[rows, tokens] for layer in output.hidden_states[1:][-layers:]]
            found[list(numbers)] = torch.stack(top, 1).float().cpu().numpy()
    return found


def remembered_vectors(
    maker: str, places: Sequence[Place], run: Callable[[list[Place]], Array], use_cache: bool
) -> Array:
    """What `run` gives for each place, in float16, from the cache where `maker` has seen the place before."""
    found: dict[Place, bytes] = {}
    distinct = sorted(set(places), key=lambda place: (len(place[0]), place))
    with bar("Encoding", sum(len(text) for text, _ in distinct), unit="char", unit_scale=True) as shown:
        for group in batches(distinct, _SAVED_TOGETHER):
            keys = {f"{position} {text}": (text, position) for text, position in group}

            def compute(wanted: list[str], keys: dict[str, Place] = keys) -> list[bytes]:
                return [vector.tobytes() for vector in run([keys[key] for key in wanted]).astype(np.float16)]

            values = remembered(maker, list(keys), compute) if use_cache else compute(list(keys))
            found.update(zip(group, values, strict=True))
            shown.update(sum(len(text) for text, _ in group))
    return np.stack([np.frombuffer(found[place], np.float16) for place in places])


def encode(name: str, places: Sequence[Place], *, use_cache: bool = True) -> Array:
    """The unchanged encoder's vector at each text and offset. Places in the same text share one pass."""
    with _in_use:
        return remembered_vectors(identity(name), places, partial(_run, name), use_cache)


@cache
def _lower_half(name: str) -> tuple[Any, Any]:
    tokenizer, model = load(name, None, _MOST_LAYERS)
    return tokenizer, on_device(model)


def _run(name: str, places: list[Place]) -> Array:
    tokenizer, model = _lower_half(name)
    room = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512) - 2, 512)
    texts = list(dict.fromkeys(text for text, _ in places))
    encodings = dict(zip(texts, tokenizer(texts, verbose=False).encodings, strict=True))
    inputs = [_window(encodings[text], offset, room) for text, offset in places]
    layers = states(tokenizer, model, inputs, _AVERAGED_LAYERS, _BATCH_TOKENS)
    layers -= layers.mean(-1, keepdims=True)
    return np.asarray((layers / np.sqrt(layers.var(-1, keepdims=True) + 1e-5)).mean(1))


def _window(encoding: Any, offset: int, room: int) -> Input:
    """The token ids, cut to fit around the word and never through it, and the word's first token in them."""
    ids = encoding.ids
    token = next((at for at, (_, end) in enumerate(encoding.offsets) if end > offset), 0)
    if len(ids) <= room:
        return tuple(ids), token
    first = max(1, min(token - room // 2, len(ids) - room + 1))
    return (ids[0], *ids[first : first + room - 2], ids[-1]), min(max(token - first + 1, 0), room - 1)
