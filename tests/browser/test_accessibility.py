"""axe-core's WCAG 2.1 A and AA rules, on every place and tab, in both themes and in one visit."""

from itertools import cycle

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.walk import go_to

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
TINY = "/?v=1&dataset=flowers&resolution=32&train_size=40&val_size=20&epochs=3"
# What to click in turn, by its role and name, and words that show that the view is complete.
VIEWS = [
    ("tab", "The network", "Retrain live"),
    ("tab", "Look inside", "One seed, with the weights"),
    ("tab", "Take it home", "model.keras"),
    ("place", "Course", "Signal and noise"),
    ("link", "Signal and noise", "Glossary"),
    ("place", "Augment", "Each draw is a new picture"),
    ("tab", "One transform", "alone, across"),
    ("tab", "Does it help?", "Without → with"),
    ("tab", "Keras code", "Download augment.py"),
    ("place", "Fix my model", "colour images of"),
    ("tab", "Your curves", "Is my network overfitting?"),
    ("button", "Try an example", "Lessons that apply"),
    ("place", "Compare", "Kept runs ("),
    ("radio", "Sweep", "This will take"),
    ("radio", "Remedies", "Make a guess"),
    ("radio", "Recipes", "One seed each"),
    ("place", "Teach", "Before the talk"),
    ("tab", "Room", "overfitlab --share"),
    ("tab", "Challenge", "Start a round"),
]


def violations(page, rules):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    expect(page.locator("[data-testid=stVegaLiteChart]:visible:not(:has(.marks))")).to_have_count(0)
    found = Axe().run(page, options={"runOnly": rules, "resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], node["html"][:200]) for each in found for node in each["nodes"]]


def test_every_view_passes_axe(visit):
    page, found, themes = visit(TINY, color_scheme="light"), [], cycle(["dark", "light"])
    # What is fading in, or dimmed by a rerun, has too little contrast for a moment.
    still = "* { transition: none !important; animation: none !important }"
    page.add_style_tag(content=still + " [data-stale] { opacity: 1 !important }")
    for role, name, words in VIEWS:
        if role == "place":
            go_to(page, name)
        else:
            page.get_by_role(role, name=name).click()
        expect(page.get_by_text(words).first).to_be_visible()
        found += [(name, *each) for each in violations(page, WCAG)]
        page.emulate_media(color_scheme=(theme := next(themes)))
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        found += [(name, theme, *each) for each in violations(page, ["color-contrast", "link-in-text-block"])]
    assert not found
