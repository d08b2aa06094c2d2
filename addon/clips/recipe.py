"""What Make Clips was asked for, kept on each clip so that the takes can be cut again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bpy.types import Scene

from ...core.clips import ClipSettings
from ...core.values import TakecutError
from ..state import store
from ..state.library import armatures_among, segmented_takes
from ..state.store import Segmented
from . import library
from .settings import NAMES, ClipRequest, request_of
from .watching import clip_tracks


@dataclass(frozen=True, eq=False)
class Recipe:
    """A request with its rate worked out, and the takes that were planned as one set.

    Attributes:
        takes: By each take's key, a digest of the clips that were planned for it.
        panel: The line of the scene's `when_made` that holds the panel's settings as they were
            then, or None if they were not valid.
    """

    request: ClipRequest
    takes: Mapping[str, str] = field(default_factory=dict)
    panel: int | None = 0

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        stored = json.loads(text)
        asked = stored["request"]
        asked.update(settings=ClipSettings(**asked["settings"]), chosen=tuple(asked["chosen"]))
        return cls(ClipRequest(**asked), stored["takes"], stored.get("panel", 0))

    @property
    def text(self) -> str:
        stored = asdict(self)
        if self.panel == 0:  # Clips are matched by this text, and stored ones may lack the key.
            del stored["panel"]
        return json.dumps(stored)

    def following_panel(self, scene: Scene) -> "Recipe":
        """Return it with the settings that were changed in the panel since its clips were made.

        Clips of chosen segments have settings of their own, and so does a panel set to make some.
        """
        lines, own = scene.takecut_clips.when_made.splitlines(), self.request
        stored = lines[self.panel] if self.panel is not None and self.panel < len(lines) else ""
        if not stored or own.chosen or scene.takecut_clips.which == "chosen":
            return self
        then, now = Recipe.parse(stored).request, _in_panel(scene)
        settings = replace(own.settings, **_changes(then.settings, now.settings))
        request = replace(own, **{**_changes(then, now), "settings": settings}).timed_by(scene)
        return self if request == own else Recipe(request, dict.fromkeys(self.takes, ""))

    def members(self, takes: Sequence[Segmented]) -> list[Segmented]:
        """Return those of these takes that are in the set."""
        return [take for take in takes if library.take_key(take.source) in self.takes]


def note_panel(scene: Scene) -> int | None:
    """Record the panel's settings as clips are made, and return their recipe's `panel`."""
    try:
        text = Recipe(_in_panel(scene)).text
    except TakecutError:  # A script or a batch has overruled a bad setting.
        return None
    lines: list[str] = scene.takecut_clips.when_made.splitlines()
    if text not in lines:
        lines.append(text)
        scene.takecut_clips.when_made = "\n".join(lines)
    return lines.index(text)


def _in_panel(scene: Scene) -> ClipRequest:
    return request_of({name: getattr(scene.takecut_clips, name) for name in NAMES}, ())


def _changes(before: object, after: object) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def scene_takes(scene: Scene, newer: Sequence[Segmented] = ()) -> list[Segmented]:
    """Return the scene's takes in the library's order, with `newer` in place of their own.

    An action that an armature no longer plays counts too, while its clips are on that armature.
    """
    takes = {(t.source.action, t.source.slot): t for t in (*segmented_takes(scene), *newer)}
    known = {library.take_key(take.source) for take in takes.values()}
    places = {armature: place for place, armature in enumerate(armatures_among(scene.objects))}
    for armature in places:
        earlier = {library.cut_from(clip): clip for _, clip in clip_tracks(armature)}
        for key in earlier.keys() - known:
            source = library.source_of(earlier[key], armature)
            if source and (take := store.load(source)):
                takes.setdefault((source.action, source.slot), take)
    return sorted(
        takes.values(), key=lambda t: (places.get(t.source.armature, len(places)), t.source.name)
    )
