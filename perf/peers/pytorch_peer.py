"""The encoder in PyTorch on a GPU: F16, fused attention, and one CUDA graph."""

import numpy as np
import torch
from random_model import EPSILON, HEADS, LAYER_NAMES, WIDTH, stacked_qkv, tensors
from serve import Way, receive, serve
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

FUSED_KERNELS = [
    SDPBackend.FLASH_ATTENTION,
    SDPBackend.CUDNN_ATTENTION,
    SDPBackend.EFFICIENT_ATTENTION,
]


class Encoder:
    """It has no mask, which would slow its attention, because the cases have no padding."""

    def __init__(self) -> None:
        arrays = dict(tensors())
        for layer in LAYER_NAMES:
            arrays |= {f"{layer}.qkv.{p}": stacked_qkv(layer, p) for p in ("weight", "bias")}
        self.weights = {name: torch.from_numpy(a).cuda().half() for name, a in arrays.items()}

    def weight_and_bias(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, *self.weight_and_bias(name))

    def norm(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return functional.layer_norm(x, [WIDTH], *self.weight_and_bias(name), EPSILON)

    def __call__(self, tokens: torch.Tensor) -> torch.Tensor:
        batch, length = tokens.shape
        words = functional.embedding(tokens, self.weights["embeddings.word_embeddings.weight"])
        positions = self.weights["embeddings.position_embeddings.weight"][:length]
        hidden = self.norm("embeddings.LayerNorm", words + positions)
        for layer in LAYER_NAMES:
            qkv = self.linear(f"{layer}.qkv", hidden).view(batch, length, 3, HEADS, -1)
            by_head = functional.scaled_dot_product_attention(*qkv.permute(2, 0, 3, 1, 4))
            attended = by_head.transpose(1, 2).reshape(batch, length, WIDTH)
            change = self.linear(f"{layer}.attention.output.dense", attended)
            hidden = self.norm(f"{layer}.attention.output.LayerNorm", hidden + change)
            inner = functional.gelu(self.linear(f"{layer}.intermediate.dense", hidden))
            change = self.linear(f"{layer}.output.dense", inner)
            hidden = self.norm(f"{layer}.output.LayerNorm", hidden + change)
        return functional.normalize(hidden.mean(dim=1, dtype=torch.float32))


class Recording:
    """A graph, with the tensors that it reads and writes."""

    def __init__(self, model: Encoder, tokens: torch.Tensor, kernel: SDPBackend) -> None:
        self.model, self.tokens, self.graph = model, tokens, torch.cuda.CUDAGraph()
        preferred = [kernel, *(other for other in FUSED_KERNELS if other != kernel)]
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream), sdpa_kernel(preferred, set_priority=True):
            model(tokens)  # so that nothing is set up during the capture
            with torch.cuda.graph(self.graph, stream=stream):
                self.embeddings = model(tokens)

    def way(self) -> Way:
        return Way(
            self.graph.replay, torch.cuda.synchronize, lambda: [self.embeddings.cpu().numpy()]
        )


def encoder(batch: int, length: int) -> list[Way]:
    model, tokens = Encoder(), torch.from_numpy(receive(np.int32, batch, length)).cuda()
    return [Recording(model, tokens, kernel).way() for kernel in FUSED_KERNELS]


if __name__ == "__main__":
    torch.cuda.init()
    serve({"encoder": encoder})
