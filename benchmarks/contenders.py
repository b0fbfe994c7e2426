"""The two memories that the speed benchmark compares, behind one interface.

Each imports its packages only when it is built, so that a process which runs one pays nothing for the other.

    python -m benchmarks.contenders NAME FOLDER QUERY VAULT...
"""

import asyncio
import functools
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from benchmarks.datasets import Message

ITEMS = 20  # wellkept's default


class Contender(Protocol):
    def add(self, vault: str, session: Sequence[Message]) -> None: ...

    def ask(self, vault: str, query: str) -> int:
        """Return how many items came back."""


class Wellkept:
    """With default settings: durable writes, fact extraction, and packed text with every answer."""

    module = "wellkept"

    def __init__(self, folder: Path) -> None:
        import wellkept

        self._store = wellkept.open(folder / "memory.db")

    def add(self, vault: str, session: Sequence[Message]) -> None:
        messages = [
            {"id": uuid.uuid4().hex, "role": it.role, "name": it.speaker, "content": it.text, "at": it.at}
            for it in session
        ]
        self._store.vault(vault).observe(messages, session=str(session[0].session))

    def ask(self, vault: str, query: str) -> int:
        return len(self._store.vault(vault).recall(query).items)


class Chroma:
    """AutoGen's ChromaDBVectorMemory, at its fastest: a quantised ONNX MiniLM that stays loaded, and batched adds."""

    module = "autogen_ext.memory.chromadb"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loop = asyncio.new_event_loop()
        self._memories: dict[str, Any] = {}

    def add(self, vault: str, session: Sequence[Message]) -> None:
        # The memory's own add() takes one message at a time, so a session goes straight to its collection.
        self._memory(vault)._collection.add(
            ids=[uuid.uuid4().hex for _ in session],
            documents=[it.text for it in session],
            metadatas=[{"mime_type": "text/plain", "speaker": it.speaker or it.role} for it in session],
        )

    def ask(self, vault: str, query: str) -> int:
        return len(self._loop.run_until_complete(self._memory(vault).query(query)).results)

    def _memory(self, vault: str) -> Any:
        from autogen_ext.memory import chromadb

        if vault not in self._memories:
            config = chromadb.PersistentChromaDBVectorMemoryConfig(
                collection_name=vault,
                persistence_path=str(self._folder / "chroma"),
                k=ITEMS,
                embedding_function_config=chromadb.CustomEmbeddingFunctionConfig(function=_minilm),
            )
            self._memories[vault] = chromadb.ChromaDBVectorMemory(config)
            self._memories[vault]._ensure_initialized()
        return self._memories[vault]


@functools.cache
def _minilm() -> Callable[[list[str]], Any]:
    """Chroma's own embedding function does not work with tokenizers 1.0."""
    import chromadb
    import numpy as np
    import onnxruntime
    import tokenizers

    model = onnxruntime.InferenceSession(_hub_file("onnx/model_quantized.onnx"))
    tokenizer = tokenizers.Tokenizer.from_file(_hub_file("tokenizer.json"))
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    class MiniLM(chromadb.EmbeddingFunction):
        def __init__(self) -> None:
            pass

        def __call__(self, input: list[str]) -> Any:
            encoded = [[token for token in tokenizer.encode(text).ids if token][:256] for text in input]
            ids = np.array([row + [0] * (max(map(len, encoded)) - len(row)) for row in encoded])
            mask = (ids > 0).astype(np.int64)
            (states,) = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * mask})
            pooled = (states * mask[..., None]).sum(axis=1, dtype=np.float32)
            return list(pooled / np.linalg.norm(pooled, axis=1, keepdims=True))

    return MiniLM()


def _hub_file(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    model = "Xenova/all-MiniLM-L6-v2"
    cached = try_to_load_from_cache(model, name)
    return cached if isinstance(cached, str) else hf_hub_download(model, name)


CONTENDERS = {"wellkept": Wellkept, "chroma": Chroma}

if __name__ == "__main__":
    # Answer from each vault in turn, and print how long the last one took.
    name, folder, query, *vaults = sys.argv[1:]
    contender = CONTENDERS[name](Path(folder))
    for vault in vaults:
        began = time.perf_counter()
        if not contender.ask(vault, query):
            sys.exit(f"{name} found nothing in {vault}")
    print(time.perf_counter() - began, flush=True)
