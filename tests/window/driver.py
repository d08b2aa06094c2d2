"""Runs inside Blender: steps a generator from a timer, and stands in for the user's hands.

A script is a generator. Each `yield` lets Blender handle its events and redraw.
"""

import os
import sys
import time
import traceback
from importlib import import_module

import bpy

EXTENSION = "bl_ext.user_default.takecut"


def module(name):
    return import_module(f"{EXTENSION}.{name}")


def arguments():
    return sys.argv[sys.argv.index("--") + 1 :]


def play(script):
    """Run a script. Blender exits with 1 if it raises."""
    view = bpy.context.preferences.view
    view.show_splash, view.smooth_view, view.filebrowser_display_type = False, 0, "SCREEN"
    view.use_save_prompt = view.show_tooltips = False
    bpy.context.preferences.use_preferences_save = False
    bpy.context.preferences.system.viewport_aa = "OFF"  # It is slow with no graphics card.

    def step():
        try:
            return next(script) or 0.01
        except StopIteration:
            call(bpy.ops.wm.quit_blender)
        except Exception:
            traceback.print_exc()
            sys.stdout.flush()
            os._exit(1)

    bpy.app.timers.register(step, first_interval=0.5, persistent=True)


def window():
    return bpy.context.window_manager.windows[0]


def area(kind):
    return next(found for found in window().screen.areas if found.type == kind)


def region(kind, part="WINDOW"):
    return next(found for found in area(kind).regions if found.type == part)


def call(operator, *how, editor=None, **properties):
    places = {"area": area(editor), "region": region(editor)} if editor else {}
    with bpy.context.temp_override(window=window(), **places):
        return operator(*how, **properties)


def settle():
    for _ in range(4):
        yield


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        yield
    yield from settle()


def is_running():
    return module("addon.views.running").Job.running is not None


def until_idle():
    yield from until(lambda: not is_running())


class Hands:
    """The mouse and the keyboard."""

    def __init__(self):
        self.x = self.y = 0

    def send(self, kind, value, **more):
        window().event_simulate(kind, value, x=self.x, y=self.y, **more)

    def move(self, x, y):
        self.x, self.y = int(x), int(y)
        self.send("MOUSEMOVE", "NOTHING")
        yield from settle()

    def hover(self, editor):
        over = region(editor)
        yield from self.move(over.x + over.width / 3, over.y + over.height / 2)

    def press(self, key, **modifiers):
        self.send(key, "PRESS", **modifiers)
        self.send(key, "RELEASE", **modifiers)
        yield from settle()

    def click(self, x, y):
        yield from self.move(x - 1, y)
        yield from self.move(x, y)
        yield from self.press("LEFTMOUSE")

    def drag(self, x, to_x, y):
        yield from self.move(x, y)
        self.send("LEFTMOUSE", "PRESS")
        yield from settle()
        for share in (0.2, 0.5, 0.9, 1):
            yield from self.move(x + share * (to_x - x), y)
        self.send("LEFTMOUSE", "RELEASE")
        yield from settle()

    def type(self, text):
        for letter in text:
            self.send("A", "PRESS", unicode=letter)
            self.send("A", "RELEASE")
        yield from settle()

    def search(self, text):
        """Run a menu entry through F3."""
        yield from self.hover("VIEW_3D")
        yield from self.press("F3")
        yield from self.type(text)
        yield from self.press("RET")

    def click_segment(self):
        """Click the first button of the 3D View's Takecut tab."""
        yield from open_sidebar("VIEW_3D")
        yield from self.click_in_sidebar(below_top=52)

    def click_in_sidebar(self, below_top, across=1 / 3):
        sidebar = region("VIEW_3D", "UI")
        top = sidebar.y + sidebar.height
        yield from self.click(sidebar.x + across * sidebar.width, top - below_top)


def show_regions(editor, **shown):
    with bpy.context.temp_override(window=window()):
        for name, value in shown.items():
            setattr(editor.spaces.active, f"show_region_{name}", value)


def open_sidebar(editor):
    show_regions(area(editor), ui=True)
    yield 0.3
    yield from settle()
    region(editor, "UI").active_panel_category = "Takecut"
    region(editor, "UI").tag_redraw()
    yield from settle()


def enlarge_timeline(pixels=150):
    yield from settle()
    timeline = area("DOPESHEET_EDITOR")
    x, y = timeline.x + timeline.width // 2, timeline.y + timeline.height + 1
    yield from Hands().move(x, y)
    call(bpy.ops.screen.area_move, x=x, y=y, delta=pixels)
    yield 0.3
    yield from settle()
