"""What `build.py --all` writes: every zip, and an index from which Blender installs and updates."""

import json
import re
import shutil
import struct
import threading
import tomllib
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path

import pytest

from distribution.archive import MANIFEST, ROOT
from distribution.index import write_index
from distribution.wheels import TARGETS

from .executable import Blender, build


@pytest.fixture(scope="module")
def repository(bare_blender, tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    build("--all", "--out", folder)
    yield folder
    shutil.rmtree(folder)  # a gigabyte


def zip_for(target, folder):
    [path] = folder.glob(f"*-{target.platform}-py{target.python}.zip")
    return path


def test_every_zip_is_valid_and_small(bare_blender, repository):
    zips = list(repository.glob("*.zip"))
    # `blender -c extension validate` for each, without starting a Blender for each.
    script = "from bl_pkg.bl_extension_cli import cli_extension_handler as extension\n"
    script += "".join(f"extension(['validate', {str(archive)!r}])\n" for archive in zips)
    assert bare_blender.run("-b", "--python-expr", script).count("Success") == len(zips) == 13
    for archive in zips:
        with zipfile.ZipFile(archive) as opened:
            wheels = {Path(n).name.split("-")[0] for n in opened.namelist() if n.endswith(".whl")}
        assert wheels - {"colorama"} == {"numba", "llvmlite", "scipy", "tqdm"}
        assert archive.stat().st_size <= 105e6


def refused_by_macos_27(header):
    """Whether a Mach-O file has a zero-fill section at an offset, and no SDK that excuses it."""
    malformed, sdk, at = False, 0, 32
    for _ in range(struct.unpack_from("<I", header, 16)[0]):
        command, size = struct.unpack_from("<II", header, at)
        if command in (0x24, 0x32):  # the two commands that state an SDK
            [sdk] = struct.unpack_from("<I", header, at + (12 if command == 0x24 else 16))
        if command == 0x19:  # a segment
            for offset, flags in struct.iter_unpack("<48xI12xI12x", header[at + 72 : at + size]):
                malformed |= bool(offset) and flags & 0xFF in (0x1, 0xC, 0x12)
        at += size
    return malformed and not sdk


@pytest.mark.parametrize("target", [t for t in TARGETS if "macos" in t.platform], ids=str)
def test_no_mac_zip_holds_a_module_that_macos_27_refuses(repository, target):
    with zipfile.ZipFile(zip_for(target, repository)) as archive:
        wheels = [BytesIO(archive.read(n)) for n in archive.namelist() if n.endswith(".whl")]
    headers = {
        name: wheel.open(name).read(16384)
        for wheel in map(zipfile.ZipFile, wheels)
        for name in wheel.namelist()
        if name.endswith(".so")
    }
    assert len(headers) > 100 and all(h.startswith(b"\xcf\xfa\xed\xfe") for h in headers.values())
    assert not [name for name, header in headers.items() if refused_by_macos_27(header)]


@pytest.fixture
def site(tmp_path):
    """A folder that is served over loopback, its URL, and the paths that were asked for."""
    folder, asked = tmp_path / "site", []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path.partition("?")[0])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/index.json", asked
        server.shutdown()


def write_earlier_release(repository, folder):
    """Version 0.0.1 of every zip. It has no wheels, so that it is quick to install."""
    folder.mkdir()
    zips = {t: folder / f"takecut-0.0.1-{t.platform}-py{t.python}.zip" for t in TARGETS}
    for target, path in zips.items():
        with zipfile.ZipFile(zip_for(target, repository)) as new, zipfile.ZipFile(path, "w") as old:
            manifest = re.sub(r"(?m)^wheels = .*", "", new.read(MANIFEST).decode())
            old.writestr(MANIFEST, re.sub(r"(?m)^version = .*", 'version = "0.0.1"', manifest))
            for name in new.namelist():
                if name != MANIFEST and not name.endswith(".whl"):
                    old.writestr(name, new.read(name))
    write_index(zips, folder)


def test_blender_installs_its_own_zip_and_updates_it(
    bare_blender, repository, site, tmp_path, monkeypatch
):
    folder, url, asked = site
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    blender = Blender(bare_blender.executable, tmp_path)
    extension = partial(blender.run, "--online-mode", "--command", "extension")
    # With no other repository, Blender asks nobody else.
    extension("repo-add", "studio", "--url", url, "--clear-all")

    write_earlier_release(repository, folder)
    extension("install", "--sync", "--enable", "takecut")
    assert blender.evaluate("'segment' in dir(bpy.ops.takecut)") == "True"
    assert 'version = "0.0.1"' in (tmp_path / "extensions/studio/takecut" / MANIFEST).read_text()

    shutil.rmtree(folder)
    folder.symlink_to(repository)
    extension("update", "--sync")
    current = tomllib.loads((ROOT / MANIFEST).read_text(encoding="utf-8"))["version"]
    assert f"takecut {current}" in blender.run("--command", "takecut", "--version")
    # Only the wheels for this platform and Python would load.
    assert blender.evaluate("__import__('numba').__file__").startswith(str(tmp_path))
    first, second = (path for path in asked if path.endswith(".zip"))
    assert second == first.replace("0.0.1", current)


def test_the_index_is_the_one_that_blender_would_write(bare_blender, repository, tmp_path):
    ours = json.loads((repository / "index.json").read_text(encoding="utf-8"))
    assert len(ours["data"]) == len(TARGETS)
    [entry] = (e for e in ours["data"] if e["archive_url"].endswith("windows-x64-py3.11.zip"))
    shutil.copy(repository / entry["archive_url"], tmp_path)
    bare_blender.run("--command", "extension", "server-generate", "--repo-dir", tmp_path)
    theirs = json.loads((tmp_path / "index.json").read_text(encoding="utf-8"))
    assert theirs == ours | {"data": [entry]}
