"""Fills a folder with the exported model, the sentences' tokens and ONNX Runtime's embeddings.

Usage: prepare.py FOLDER
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SAME_MODEL_IN_ONNX = "Xenova/all-MiniLM-L6-v2"
EXAMPLES = Path(__file__).parents[2] / "examples"
SENTENCES = Path(__file__).with_name("sentences.txt")


def embed(session: onnxruntime.InferenceSession, line: str) -> NDArray[np.float32]:
    """One sentence alone and in F32, so that neither padding nor quantization plays a part."""
    tokens = np.array([line.split()], dtype=np.int64)
    inputs = {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }
    mean = session.run(["last_hidden_state"], inputs)[0][0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))


def main(folder: Path) -> None:
    # Only a failure to download is a reason to skip. The scripts then find these in the cache.
    try:
        for name in ("config.json", "model.safetensors", "tokenizer.json"):
            hf_hub_download(MODEL, name)
        onnx_model = hf_hub_download(SAME_MODEL_IN_ONNX, "onnx/model.onnx")
    except OSError as error:
        print(f"SKIPPED: the model cannot be downloaded: {error}")
        return

    python = [sys.executable, "-B", "-X", "utf8"]
    export = [*python, str(EXAMPLES / "encoder_export.py"), MODEL, str(folder / "model.bin")]
    subprocess.run(export, check=True)
    tokenize = [*python, str(EXAMPLES / "encoder_tokenize.py"), MODEL]
    tokens = subprocess.check_output(tokenize, input=SENTENCES.read_bytes()).decode()
    (folder / "tokens.txt").write_text(tokens)
    session = onnxruntime.InferenceSession(onnx_model, providers=["CPUExecutionProvider"])
    embeddings = [embed(session, line) for line in tokens.splitlines()]
    np.savetxt(folder / "embeddings.txt", embeddings, fmt="%.6f")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
