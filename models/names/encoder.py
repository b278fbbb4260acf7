"""The tagger, which is MiniLM's first layers with a new head, and the screen that runs before it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, MARKS, ANSWERS = 384, 12, 15, 4
PROJECTIONS = {
    "query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
    "mix": "attention.output.dense", "widen": "intermediate.dense", "narrow": "output.dense",
}  # fmt: skip
# What goes into a projection is one byte, in steps of a sixteenth. With that range fixed and trained
# for, the 8-bit model answers as the trained one does, whatever else is in its batch.
STEP, WEIGHT_STEPS = 1 / 16, 63


class Projection(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(functional.hardtanh(x, -128 * STEP, 127 * STEP))


def loaded(module: nn.Module, base: dict[str, Tensor], name: str) -> nn.Module:
    module.load_state_dict({part: base[f"{name}.{part}"] for part in ("weight", "bias")})
    return module


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], name: str) -> None:
        super().__init__()
        for own, theirs in PROJECTIONS.items():
            outputs, inputs = base[f"{name}.{theirs}.weight"].shape
            self.add_module(own, loaded(Projection(inputs, outputs), base, f"{name}.{theirs}"))
        self.mixed = loaded(nn.LayerNorm(WIDTH, 1e-12), base, f"{name}.attention.output.LayerNorm")
        self.done = loaded(nn.LayerNorm(WIDTH, 1e-12), base, f"{name}.output.LayerNorm")

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        query, key, value = (
            project(x).unflatten(2, (HEADS, -1)).transpose(1, 2) for project in (self.query, self.key, self.value)
        )
        # Written out, since PyTorch's own attention takes most of a step in bfloat16 on a CPU.
        with torch.autocast(x.device.type, enabled=False):
            match = query.float() @ key.float().transpose(2, 3) * (WIDTH / HEADS) ** -0.5
            seen = match.masked_fill(~visible[:, None, None, :], -1e4).softmax(3) @ value.float()
        x = self.mixed(x + self.mix(seen.transpose(1, 2).flatten(2)))
        return self.done(x + self.narrow(functional.gelu(self.widen(x))))


class Tagger(nn.Module):
    """Takes rows of the word table, which is never trained, so that all its languages stay aligned."""

    def __init__(self, base: dict[str, Tensor], layers: int) -> None:
        super().__init__()
        places, types = (base[f"embeddings.{table}_embeddings.weight"] for table in ("position", "token_type"))
        self.register_buffer("places", places[:128] + types[0])
        self.start = loaded(nn.LayerNorm(WIDTH, 1e-12), base, "embeddings.LayerNorm")
        self.marks = nn.Linear(MARKS, WIDTH, bias=False)
        nn.init.zeros_(self.marks.weight)
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{at}") for at in range(layers))
        self.head = nn.Linear(WIDTH, ANSWERS)

    def forward(self, words: Tensor, marks: Tensor, visible: Tensor) -> Tensor:
        x = self.start(words + self.places[: words.shape[1]]) + self.marks(marks)
        for layer in self.layers:
            x = layer(x, visible)
        return self.head(x)


class Screen(nn.Module):
    """A hundredth of the tagger's work, and as many answers. It says where the tagger need not look."""

    WIDTH = 96

    def __init__(self) -> None:
        super().__init__()
        self.start = nn.LayerNorm(WIDTH)
        self.narrow = nn.Linear(WIDTH + MARKS, self.WIDTH)
        self.layers = nn.ModuleList(
            nn.Conv1d(self.WIDTH, self.WIDTH, 3, padding=gap, dilation=gap) for gap in (1, 2, 4)
        )
        self.head = nn.Linear(self.WIDTH, ANSWERS)

    def forward(self, words: Tensor, marks: Tensor, visible: Tensor) -> Tensor:
        x = self.narrow(torch.cat([self.start(words), marks], 2)).relu().transpose(1, 2)
        for layer in self.layers:
            x = x + layer(x * visible[:, None, :]).relu()
        return self.head(x.transpose(1, 2))
