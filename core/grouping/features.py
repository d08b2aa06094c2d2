"""The features by which actions are told apart."""

import numpy as np

from ..motion.features import VELOCITY_SECONDS, Motion
from ..numeric.components import principal_axes
from .gaussians import FLOOR, Samples

DIMENSIONS = 16
VELOCITY_WEIGHT = 0.5
SHARED_VARIANCE = 0.06
"""Every class also gets this share of the take's variance, so wide gestures split no action."""


def action_samples(motion: Motion) -> Samples:
    """Return the principal components of posture and velocity."""
    velocity = np.hstack([motion.change(motion.posture), motion.travel[:, :3] * VELOCITY_SECONDS])
    values = np.hstack([motion.posture, velocity * VELOCITY_WEIGHT])
    values -= values.mean(axis=0)
    values = values @ principal_axes(values, DIMENSIONS)
    # Shrinking a component is the same as raising its floor.
    shrink = np.sqrt(1 + SHARED_VARIANCE * values.var(axis=0) / FLOOR**2)
    return Samples(values / shrink, motion.rate)
