from pathlib import Path

import bpy
import pytest

from tests.manual import scripts

from . import scenes

SCRIPTS = scripts(in_blender=True)
WRITES = {"guide.md": "take.csv", "batch.md": "monday.blend", "clips.md": "clips/sample.glb"}


@pytest.mark.parametrize("page", SCRIPTS)
def test_the_scripts_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("takes").mkdir()
    for name in ("take.bvh", "takes/monday.bvh"):
        scenes.write_bvh(Path(name))
    if "import_anim" not in SCRIPTS[page]:
        scenes.show(scenes.sample_rig(), scenes.TRUTH)
    exec(SCRIPTS[page], {})
    assert Path(WRITES[page]).stat().st_size and scenes.stored(bpy.context.object).cuts
    if page == "batch.md":
        bpy.ops.wm.open_mainfile(filepath=str(Path(WRITES[page]).absolute()))
        spans = [action.takecut_clip.span for action in bpy.data.actions if action.name != "monday"]
        for segment in scenes.stored(bpy.data.objects["monday"]).segments:
            assert any(segment.start < end and start < segment.end for start, end in spans)
