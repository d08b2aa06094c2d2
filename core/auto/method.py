"""Both levels of a take, with nothing to set."""

from ..draft import Draft
from ..features import Motion
from ..progress import Progress
from ..settings import Settings
from .actions import find_actions


def find(motion: Motion, settings: Settings, progress: Progress) -> Draft:
    actions = find_actions(motion, settings, progress)
    return Draft({detail: (found, found) for detail, found in actions.items()})
