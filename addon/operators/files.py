"""Operators with a file browser: takes in, segmentations in and out, vocabularies out."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.props import CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, OperatorFileListElement
from bpy_extras.io_utils import ExportHelper, ImportHelper, orientation_helper

from ... import core
from ...core import formats
from ...core.formats import read_text, safe_name, write_atomically
from ...core.values import OPTIONS, Segmentation, TakecutError
from .. import reading
from ..blender.jobs import Steps, finish
from ..blender.properties import property_of
from ..state import store
from ..state.library import segmented_takes
from ..state.source import TakeSource, find_source
from ..state.timing import scene_fps
from ..tasks.importing import attach, import_and_segment
from ..views import framing
from ..views.running import Job
from .base import JobOperator, Outcome, TakecutOperator, active_take
from .navigate import ViewingOperator
from .segment import request_from, selected_sources, summary


def _path(text: str) -> Path:
    if not Path(text).name or text.endswith(("/", "\\")):
        raise TakecutError("choose a file")
    return Path(bpy.path.abspath(text))


class TAKECUT_OT_import_and_segment(ImportHelper, JobOperator):
    """Import BVH files at their true speed, and segment them with one set of classes"""

    bl_idname = "takecut.import_and_segment"
    bl_label = "Import and Segment"

    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})
    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN", "SKIP_SAVE"})
    files: CollectionProperty(type=OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"})
    global_scale: FloatProperty(
        name="Scale",
        description="Scale the skeleton by this (0: bring a person in another unit to life size)",
        min=0,
        max=1e6,
    )
    fps: property_of(OPTIONS["fps"], "the file's own", options={"SKIP_SAVE"})

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()

    def execute(self, context: Context) -> Outcome:
        if self.options.is_invoke and not bpy.app.background:
            return self.start(context)
        return super().execute(context)

    def steps(self, context: Context) -> Steps[str]:
        chosen = [str(Path(self.directory, file.name)) for file in self.files if file.name]
        paths = [_path(text) for text in chosen or [self.filepath]]
        options = self.as_keywords(ignore=("filepath", "filter_glob", "directory", "files", "fps"))
        done, notes = yield from import_and_segment(paths, request_from(context, self), **options)
        visible = [take for take in done if not take.source.armature.takecut_hidden]
        framing.frame_in_editors(context.scene, *framing.extent(visible))
        return "; ".join([summary(done), *notes])


orientation_helper(axis_forward="-Z", axis_up="Y")(TAKECUT_OT_import_and_segment)


class TAKECUT_OT_import_segmentation(ImportHelper, TakecutOperator):
    """Replace this take's segmentation with one from a CSV or JSON file"""

    bl_idname = "takecut.import_segmentation"
    bl_label = "Import Segmentation"

    filter_glob: StringProperty(default="*.csv;*.json", options={"HIDDEN"})
    times: EnumProperty(
        name="Times",
        description="Which columns of a CSV count where its frames and its seconds disagree",
        items=[
            ("auto", "Auto", "Those that were edited"),
            ("frames", "Frames", "The columns start and end"),
            ("seconds", "Seconds", "The columns start_seconds and end_seconds"),
        ],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        find_source(context.object).check_editable()

    def run(self, context: Context) -> None:
        path, source = _path(self.filepath), find_source(context.object)
        text = read_text(path)
        with formats.reading(path):
            is_json = path.suffix.lower() == ".json"
            found = formats.from_json(text) if is_json else self._from_csv(text, source, context)
            attach(source, found, context.scene)

    def _from_csv(self, text: str, source: TakeSource, context: Context) -> Segmentation:
        keys, stored = finish(reading.read_keys(source)), store.load(source)
        if stored and stored.fingerprint == keys.fingerprint:
            found, listed = stored.segmentation, formats.from_csv(text, "", 1, times="frames")
            if found.start <= listed.start and min(listed.end, keys.grid.frames) <= found.end:
                return formats.follow_csv(found, text, times=self.times)
        known, certainty = reading.capture_rate(source, keys.grid)
        fps = known or (stored.segmentation.fps if stored else scene_fps(context.scene))
        earlier = [stored.segmentation] if stored else []
        with suppress(TakecutError):  # A batch writes the result beside its CSV.
            earlier.append(formats.from_json(read_text(_path(self.filepath).with_suffix(".json"))))
        written = tuple(row for one in earlier for row in (*one.actions, *one.moves))
        rows = formats.from_csv(
            text, source.action.name, fps, keys.grid.frames, written, self.times
        )
        curves = stored.segmentation.curves if stored else {}
        return replace(rows, fps_guessed=certainty == "likely", curves=curves)


class TAKECUT_OT_export_segmentation(ExportHelper, ViewingOperator):
    """Save this take's segmentation as CSV or JSON"""

    bl_idname = "takecut.export_segmentation"
    bl_label = "Export Segmentation"
    bl_options = set()

    filter_glob: StringProperty(default="*.csv;*.json", options={"HIDDEN"})
    file_format: EnumProperty(
        name="Format",
        description="What to write, unless the file's name says",
        items=[
            ("CSV", "CSV", "A row for each segment of the chosen level"),
            ("JSON", "JSON", "Both levels, with corrections"),
        ],
    )

    @property
    def filename_ext(self) -> str:
        return f".{self.file_format.lower()}"

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.filepath = safe_name(find_source(context.object).action.name) + self.filename_ext
        return set(super().invoke(context, event))

    def run(self, context: Context) -> None:
        path, writers = _path(self.filepath), {".csv": formats.to_csv, ".json": formats.to_json}
        if path.suffix.lower() not in writers:
            raise TakecutError(f"{path.name}: the name must end in .csv or .json")
        write_atomically(path, writers[path.suffix.lower()](active_take(context).segmentation))
        self.report({"INFO"}, f"Saved {path.name}")


class TAKECUT_OT_save_vocabulary(ExportHelper, ViewingOperator):
    """Save the selected armatures' classes, so that their names are recognised in other takes"""

    bl_idname = "takecut.save_vocabulary"
    bl_label = "Save Vocabulary"
    bl_options = set()

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.filepath = "vocabulary.json"
        return set(super().invoke(context, event))

    def run(self, context: Context) -> None:
        path = _path(self.filepath)
        if context.scene.takecut.all_takes:
            takes = segmented_takes(context.scene)
        else:
            takes = [store.require(source) for source in selected_sources(context)]
        vocabulary = core.Vocabulary.learn([take.segmentation for take in takes])
        write_atomically(path, formats.vocabulary_to_json(vocabulary))
        self.report({"INFO"}, f"Saved {path.name}; names: {len(vocabulary.names)}")


CLASSES = (
    TAKECUT_OT_import_and_segment,
    TAKECUT_OT_import_segmentation,
    TAKECUT_OT_export_segmentation,
    TAKECUT_OT_save_vocabulary,
)
