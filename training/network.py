"""The network of `takecut.naming.model`, in PyTorch so that it can be trained."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from takecut.naming.inputs import STEPS
from takecut.naming.model import PARTS, STRIDE, WINDOW
from takecut.numeric.arrays import Floats, Ints

_MOMENT_WIDTH, _WINDOW_WIDTH, _EMBEDDING_WIDTH = 64, 128, 128
_BATCH = 256
_HIDDEN_SHARE = 0.12
_SHIFT = 0.2


class Network(nn.Module):
    """Describes each moment, then each run of a few moments, then the span. See `Model.read`."""

    def __init__(self, features: int, kinds: int) -> None:
        super().__init__()
        self.moment = nn.Linear(features, _MOMENT_WIDTH)
        self.window = nn.Linear(WINDOW * _MOMENT_WIDTH, _WINDOW_WIDTH)
        self.span = nn.Linear((1 + PARTS) * _WINDOW_WIDTH + 2 * _MOMENT_WIDTH, _EMBEDDING_WIDTH)
        self.kind = nn.Linear(_EMBEDDING_WIDTH, kinds)
        self.dropout = nn.Dropout(0.15)

    def forward(self, inputs: Tensor) -> Tensor:
        moments = self.moment(inputs).relu()
        windows = moments[:, :STEPS].flatten(1)
        windows = windows.unfold(1, WINDOW * _MOMENT_WIDTH, STRIDE * _MOMENT_WIDTH)
        windows = self.window(windows).relu()
        parts = windows.unflatten(1, (PARTS, -1)).mean(2).flatten(1)
        context = moments[:, STEPS:].unflatten(1, (2, -1)).mean(2).flatten(1)
        pooled = torch.cat([windows.max(1).values, parts, context], dim=1)
        scores: Tensor = self.kind(self.span(self.dropout(pooled)).relu())
        return scores


def fitted(inputs: Floats, labels: Ints, rows: Ints, epochs: int, seed: int) -> dict[str, Floats]:
    """Train on these rows of the inputs and their kinds' indices, and return the layers' arrays."""
    torch.manual_seed(seed)
    values, targets = torch.from_numpy(inputs), functional.one_hot(torch.from_numpy(labels)).float()
    some = values[rows[:5000], :STEPS].float().flatten(0, 1)
    mean, scale = some.mean(0), 1 / (some.std(0) + 0.1)
    network = Network(inputs.shape[2], targets.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = len(rows) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, epochs * steps, pct_start=0.1)
    for _ in range(epochs):
        order = torch.from_numpy(rows)[torch.randperm(len(rows))]
        for batch in order.split(_BATCH)[:steps]:
            some, wanted = _blurred(values[batch].float().sub_(mean).mul_(scale), targets[batch])
            optimiser.zero_grad()
            functional.cross_entropy(network(some), wanted, label_smoothing=0.03).backward()
            optimiser.step()
            schedule.step()
    with torch.no_grad():  # the first layer takes over the scaling of the inputs
        network.moment.weight *= scale
        network.moment.bias -= network.moment.weight @ mean
    return {name: np.asarray(array) for name, array in network.state_dict().items()}


def _blurred(inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Shift and hide some of each example's features, and blend it with another example (mixup).

    The first keeps the network from leaning on one rig's habits. The second makes it unsure
    between the kinds that it knows.
    """
    inputs += _SHIFT * torch.randn(len(inputs), 1, inputs.shape[2])
    inputs *= (torch.rand(len(inputs), 1, inputs.shape[2]) > _HIDDEN_SHARE) / (1 - _HIDDEN_SHARE)
    share = torch.rand(len(inputs), 1) ** 2 / 2
    return inputs.lerp(inputs.roll(1, 0), share[:, None]), targets.lerp(targets.roll(1, 0), share)
