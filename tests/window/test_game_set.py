"""Thirty takes, the defaults and one Export give a set that a game can use."""

import json
import struct

from tests.real_data import needs

pytestmark = needs("locomotion")

GAITS = ("walk", "run", "walk backward", "run backward")


def test_one_file_holds_the_loops_starts_stops_and_turns(game_set):
    assert sorted(path.name for path in game_set.iterdir()) == ["Male1_set.glb", "clips.json"]
    data = (game_set / "Male1_set.glb").read_bytes()
    animations = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["animations"]
    clips = json.loads((game_set / "clips.json").read_text(encoding="utf-8"))["clips"]
    names = [clip["name"] for clip in clips]
    assert [one["name"] for one in animations] == names and len(set(names)) == len(names)

    loops = {clip["name"]: clip["label"] for clip in clips if clip["loop"]}
    assert set(loops.values()) >= {"idle", *GAITS}
    whole = {clip["kind"]: clip for clip in clips if not clip["loop"]}
    for gait in GAITS:
        assert loops[whole[f"{gait} start"]["leads_to"]].startswith(gait)
        assert loops[whole[f"{gait} stop"]["follows"]].startswith(gait)
    for gait in ("walk", "run"):
        for side, sign in (("left", 1), ("right", -1)):
            for degrees in (45, 90, 135):
                assert whole[f"{gait} turn {side} {degrees}"]["turn"] == sign * degrees
