"""The report in Chromium and in Firefox. The cuts are written out here, not found."""

from dataclasses import replace

import numpy as np
import pytest

from takecut import Curve, Segment, Segmentation
from takecut.report.entry import entry_of
from takecut.report.figure import figure_of
from takecut.report.page import page_of
from takecut.sample import sample_bvh
from takecut.values.corrections import Corrections, LevelCorrections

from . import browser

HOSTILE = '</script><img src=x onerror="alert(1)"><!--$data' + "long" * 20
PHONE = {"width": 380, "height": 700}
FRAMES = 288


def take(name, *starts, excluded=None, **more):
    """Each of `starts` is (frame, label) or (frame, label, confidence), at both levels."""
    ends = [start for start, *_ in starts[1:]] + [FRAMES]
    row = tuple(Segment(s, end, *rest) for (s, *rest), end in zip(starts, ends, strict=True))
    out = LevelCorrections(excluded=(Segment(*excluded),) if excluded else ())
    return Segmentation(name, 24, row, row, corrections=Corrections(out), **more)


def waves(count):
    return Curve(np.sin(np.arange(FRAMES)[:, None] / (9 + 7 * np.arange(count))), 0, 1)


FIRST = take("first", (0, "walk"), (72, "walk B", 0.9), (144, "jump", 0.497), (216, "walk"))
SHOOT = [
    replace(FIRST, repairs=("Ignored spikes in frame 7.",)),
    take("gaps", (0, "bow"), (60, "jump", 0.2), (120, "bow", 0.1), excluded=(100, 150)),
    take("empty", (0, "walk"), excluded=(0, FRAMES)),
    take("kata", (0, "bow"), (100, "kick"), curves={"warp": waves(1), "features": waves(3)}),
    take("crowded", (0, "hold"), *((9 * n, f"class {n}") for n in range(1, 32))),
    take(HOSTILE, (0, HOSTILE), repairs=(HOSTILE,)),
]


def bar(take, place, level="actions"):
    return f"article:nth-child({take}) .{level} .segment:nth-child({place})"


@pytest.fixture(scope="module", params=[browser.chromium, browser.firefox])
def driver(request):
    with request.param() as started:
        yield started


@pytest.fixture(scope="module")
def figure():
    return figure_of(sample_bvh(script=[("walk", 6), ("jump", 6)], fps=24)[0].take())


@pytest.fixture
def open_report(driver, figure, tmp_path):
    def opened(takes=SHOOT, shared=True, library=1, **size):
        entries = [entry_of(s, figure, s.repairs, library) for s in takes]
        page = page_of(entries, [(HOSTILE, HOSTILE)], shared=shared)
        (tmp_path / "report.html").write_text(page, encoding="utf-8")
        return browser.Page(driver, tmp_path / "report.html", **size)

    yield opened
    assert driver.execute_script("return errors") == []


def playing(page):
    return page.one("#in-take"), page.one("#playing")


def frame(page):
    return int(page.one("#frame-number").split()[1])


def on_screen(page, selector):
    box, (width, height) = page.box(selector), page.run("return [innerWidth, innerHeight]")
    return min(box["left"], box["top"], width - box["right"], height - box["bottom"]) >= -0.5


def contrast(*pair):
    """WCAG's ratio of two colours."""
    values = np.array(pair) / 255
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


def test_the_player_stays_put_and_plays_pauses_and_steps(open_report):
    page = open_report()
    page.click(bar(1, 2))
    place = page.box("#player")
    page.one("article:last-child", "e.scrollIntoView()")
    assert page.box("#player") == place and on_screen(page, "#player")
    assert playing(page) == ("first", "walk B")
    began = frame(page)
    page.wait_until(lambda _: frame(page) != began)

    page.click("#frame", across=0.5)
    middle, pose = frame(page), page.one(".near", "e.getAttribute('d')")
    assert abs(middle - 108) <= 1 and page.one("#pause", "e.ariaLabel") == "Play"
    lane = page.box("article:first-child .actions")
    assert page.box(".playhead")["x"] == pytest.approx(
        lane["x"] + lane["width"] * middle / FRAMES, abs=1
    )
    page.click("#step-on")
    assert frame(page) == middle + 1 and page.one(".near", "e.getAttribute('d')") != pose
    page.click("#step-back")
    assert frame(page) == middle and page.one(".near", "e.getAttribute('d')") == pose
    page.click("#pause")
    assert page.one("#pause", "e.ariaLabel") == "Pause"
    page.click("#next")
    assert playing(page) == ("first", "jump")


def test_across_a_cut_the_figure_changes_colour_on_the_very_frame(open_report):
    page = open_report([FIRST])
    page.click("#across")  # The first segment starts at no cut, so the next cut plays.
    assert playing(page)[1] == "walk → walk B"
    assert page.each("#strip .segment") == ["walk", "walk B"]
    page.click("#frame")
    page.press("HOME", *["RIGHT"] * 23)
    assert frame(page) == 71
    assert page.colours(".near", "stroke") == page.colours("#playing > .swatch", "borderTopColor")
    page.press(".")
    assert page.colours(".near", "stroke") == page.colours("#playing * .swatch", "borderTopColor")
    page.press("END", ".")
    assert frame(page) == 95


def test_search_highlights_the_segments_that_match_and_steps_through_them(open_report):
    page = open_report()
    page.press("/", *"JUM")
    assert page.each("article h3") == ["first", "gaps"]
    assert page.each(".match") == ["jump"] * 4 and page.one("#shown").startswith("4 segments in 2")
    assert "jump" not in page.each(".dimmed") and len(page.each(".dimmed")) == 10
    page.press("ENTER", "ENTER", "ENTER")
    assert playing(page) == ("gaps", "jump") and on_screen(page, "#current")

    page.press("ESCAPE", *"kata")
    assert page.each("article h3") == ["kata"] and not page.each(".match, .dimmed")
    page.one("#search", "e.blur()")
    page.one(
        "#classes", "[...e.querySelectorAll('button')].find(b => b.innerText == 'walk').focus()"
    )
    page.press("ENTER")
    assert set(page.each(".match")) == {"walk"} and "walk B" in page.each(".dimmed")


def test_the_overview_lists_doubtful_cuts_and_repairs_but_no_excluded_cut(open_report):
    page = open_report()
    assert page.one("#overview .hint").startswith("2 doubtful cuts between actions, and 2 takes")
    assert page.each("#overview li > button") == ["first", "gaps", HOSTILE]
    assert page.each("#overview .control") == ["0:0649%", "0:0220%"]
    assert page.each("#overview .note") == ["Ignored spikes in frame 7.", HOSTILE]
    page.click("#overview li:nth-child(2) .control")
    assert playing(page) == ("gaps", "bow → jump")
    page.click("#next-doubtful")
    assert playing(page) == ("first", "walk B → jump")
    page.click("#overview li:nth-child(3) > button")
    assert on_screen(page, "article:last-child") and page.one("article:last-child h3") == HOSTILE


def test_excluded_frames_are_gaps_that_play_nothing(open_report):
    page = open_report(SHOOT[1:3], shared=False)
    page.click("article:first-child .actions", across=125 / FRAMES)
    assert playing(page) == ("gaps", "bow") and frame(page) == 0
    page.click(bar(1, 3))
    page.press("c")
    assert playing(page)[1] == "Excluded → bow" and page.each("#strip .segment") == ["bow"]
    assert page.each("article:last-child .lane") == ["Every frame is excluded."] * 2


@pytest.mark.parametrize("takes", [[], SHOOT[2:3]])
def test_a_report_with_nothing_to_play_still_says_what_failed(open_report, takes):
    page = open_report(takes)
    assert page.one("#failures li") == 2 * HOSTILE and page.one("#shown").startswith(
        f"{len(takes)}"
    )
    assert not page.each("#player, #classes, img")


def test_a_large_report_says_when_the_figure_is_not_the_segments_own(open_report):
    page = open_report([take("long", (0, "walk"), (30, "walk"))], library=10**5)
    assert "an example of this class" in page.one("#facts") and page.each(".near")
    page.press("c")
    assert "keeps no figure here" in page.one("#facts") and not page.each(".near")


def test_every_class_colour_makes_a_figure_that_stands_out_in_both_themes(open_report):
    page = open_report(SHOOT[4:5])
    assert len(set(page.colours(".lane .segment", "backgroundColor"))) == 31
    panels = set()
    for theme in ("light", "dark"):
        page.set_theme(theme)
        [panel] = page.colours("#player", "backgroundColor")
        strokes = page.colours("#classes .swatch", "borderTopColor")
        assert len(strokes) == 32 and min(contrast(stroke, panel) for stroke in strokes) >= 3
        assert set(page.colours(".near, .far", "stroke")) <= set(strokes)
        panels.add(panel)
    assert contrast(*panels) > 10


def test_the_curves_have_a_sentence_and_a_key_and_no_colour_of_a_class(open_report):
    page = open_report(SHOOT[3:5])
    assert page.each(".key span") == ["Warp", "Feature 1", "Feature 2", "Feature 3", "Cut"]
    assert "peaks" in page.one(".key p") and "bend" in page.one(".key p")
    look = (
        "(({strokeWidth, strokeDasharray}) => strokeWidth + strokeDasharray)(getComputedStyle(e))"
    )
    assert page.each(".key .curve", look) == page.each(".timeline .curve", look)
    assert len(set(page.each(".key .curve", look))) == 4
    for theme in ("light", "dark"):
        page.set_theme(theme)
        [ink] = set(page.colours(".curve", "stroke"))
        classes = np.array(page.colours(".segment", "backgroundColor"))
        assert np.linalg.norm(classes - ink, axis=1).min() > 40


@pytest.mark.parametrize("shared", [True, False])
def test_on_a_phone_nothing_sticks_out_and_the_player_hides_nothing(open_report, shared):
    page = open_report(SHOOT[3:], shared, **PHONE)
    page.run("scrollTo(0, 1e6)")
    page.wait_until(lambda _: page.each(bar(3, 1)))
    page.click(bar(3, 1), "touch", across=0.2)
    assert playing(page) == (HOSTILE, HOSTILE) and on_screen(page, "#player")
    overflowing = "e.scrollWidth > e.clientWidth"
    assert not any(page.each("html, #player, .panel, article, details", overflowing))
    assert min(page.each("#controls button", "Math.min(e.offsetWidth, e.offsetHeight)")) >= 32
    page.run("scrollTo(0, 1e6)")
    assert page.box("article:last-child")["bottom"] <= page.box("#player")["top"]


def test_a_tap_plays_the_segment_under_the_finger(open_report):
    page = open_report([FIRST, SHOOT[4]], **PHONE)
    taps = {bar(1, 3): "jump", bar(1, 2, "moves"): "walk B", bar(2, 30, "moves"): "class 29"}
    for selector, label in taps.items():
        page.click(selector, "touch")
        assert playing(page)[1] == label and page.box("#current") == page.box(selector)
        assert page.box(selector)["width"] > 18
    page.click("#pause", "touch")
    assert page.one("#pause", "e.ariaLabel") == "Play"


def test_the_keyboard_reaches_everything_in_a_few_presses(open_report):
    page = open_report()
    page.press("TAB")
    assert page.one(":focus", "e.id") == "search"
    page.press(*["TAB"] * 10)  # the player has nine controls
    assert page.one("#overview :focus") == "first"
    page.press("RIGHT", "ENTER")
    assert playing(page) == ("first", "walk B → jump")
    page.press("TAB")
    assert page.each("#classes :focus")
    page.press("TAB", "c", "HOME", "RIGHT")  # past 38 classes
    assert page.one(":focus", "e.ariaLabel") == "first: actions"
    assert playing(page) == ("first", "walk B")
    page.press("DOWN")
    assert page.box("#current") == page.box(bar(1, 2, "moves"))
    page.press("DOWN", "DOWN", "DOWN", "END", " ")  # over the empty take
    assert playing(page) == ("kata", "kick") and on_screen(page, "#current")
    paused = frame(page)
    page.press(".", ".", ",")
    assert frame(page) == paused + 1
    page.press("/", *"c, d")
    assert page.one("#search", "e.value") == "c, d" and playing(page) == ("kata", "kick")
