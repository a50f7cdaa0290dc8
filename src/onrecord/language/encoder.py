"""Sentences as unit vectors, from a small ONNX model that is opened once in a process.

A cached copy is used without asking the network, so a second start is quick and works offline.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from onrecord.errors import EncoderUnavailable

Vectors = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
WEIGHTS_IN_A_FOLDER = (WEIGHTS, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# A request shows what it is in its first words, and attention costs the square of the length.
MAX_TOKENS = 64
WAY_OUT = (
    f"Put {WEIGHTS} and {TOKENIZER} of {MODEL} in a folder and name it in ONRECORD_ENCODER, "
    "or in LocalInterpreter(encoder=...)."
)

_opened: dict[Path | None, "Encoder"] = {}
_opening = threading.Lock()


class Encoder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        # One short sentence gains nothing from more threads, which would only spin beside the server.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            settings = Tokenizer.from_file(str(tokenizer))
            settings.padding, settings.truncation = None, Truncation(max_length=MAX_TOKENS)
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has an exception class of its own to catch.
            raise EncoderUnavailable(
                f"The encoder in {tokenizer.parent} could not be opened ({_cause(error)}). {WAY_OUT}"
            ) from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._remembered = lru_cache(maxsize=2048)(self._encode)

    def encode(self, sentences: Sequence[str]) -> Vectors:
        # One at a time: the model quantizes over a whole batch, so neighbours would change a vector.
        return np.stack([self._encode(sentence) for sentence in sentences])

    def likeness(self, one: str, other: str) -> float:
        """The cosine of two short texts. Labels and names come up again and again, so their vectors are kept."""
        return float(self._remembered(one) @ self._remembered(other))

    def _encode(self, sentence: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(sentence.encode(errors="ignore").decode()).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [tokens] = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean: Vectors = tokens.mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


def open_encoder(folder: Path | None) -> Encoder:
    """The encoder in `folder`, or the model hub's. This blocks, and may download."""
    with _opening:
        if folder not in _opened:
            files = _in_folder(folder) if folder else (_from_hub(WEIGHTS), _from_hub(TOKENIZER))
            _opened[folder] = Encoder(*files)
        return _opened[folder]


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / name for name in WEIGHTS_IN_A_FOLDER if (folder / name).is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        missing = WEIGHTS if weights is None else TOKENIZER
        raise EncoderUnavailable(f"The encoder folder {folder} has no {missing}. {WAY_OUT}")
    return weights, folder / TOKENIZER


def _from_hub(name: str) -> Path:
    import huggingface_hub

    if isinstance(cached := huggingface_hub.try_to_load_from_cache(MODEL, name), str):
        return Path(cached)
    try:
        return Path(huggingface_hub.hf_hub_download(MODEL, name))
    except Exception as error:  # The hub, its HTTP client and the disk each raise their own.
        raise EncoderUnavailable(
            f"The encoder (23 MB) could not be downloaded from huggingface.co ({_cause(error)}). "
            f"Check the connection and try again. Or: {WAY_OUT}"
        ) from error


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {next(iter(str(error).splitlines()), '')}"[:200]
