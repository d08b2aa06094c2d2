"""The manual's pages, and the examples on them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def scripts(*, in_blender):
    """Return each page's Python examples as one script, by the page's name."""
    found = {
        page.name: "".join(
            code for code in examples(page, "python") if ("import bpy" in code) == in_blender
        )
        for page in PAGES
    }
    return {name: script for name, script in found.items() if script}
