import shutil
from itertools import product

import pytest

from verify.priors import atoms

CONTROLS = ["#move-atoms", "#move-epsilon", "#move-time"]
PHONE = 390, 720


@pytest.fixture
def walk(tab, full):
    def open_walk(anchor="", size=(1280, 800)):
        page = tab(*size)
        page.goto(full.folder / "walk.html", anchor)
        return page

    return open_walk


def pictures(page, control):
    return page.each(f"{control} .plots > svg", "e.innerHTML")


def sliders(page, control):
    return page.each(f"{control} input", "e.valueAsNumber")


def at_the_top(page):
    tops = page.each(".slide", "[e.id, e.getBoundingClientRect().top]")
    return next((id for id, top in tops if abs(top) <= 1), None)


def nudge(page, control, pointer="mouse"):
    """Click each slider near its left end."""
    for box in page.boxes(f"{control} input"):
        page.drag((box["x"] + box["width"] / 6, box["y"] + box["height"] / 2), (0, 0), pointer)


@pytest.mark.parametrize("size", [(1280, 800), (1280, 680)], ids=str)
def test_each_step_fits_one_screen_and_the_arrow_keys_turn_to_it(walk, size):
    page = walk(size=size)
    slides = page.each(".slide", "e.id")
    assert len(slides) == 12
    assert max(box["height"] for box in page.boxes(".slide")) <= size[1] + 1
    assert min(box["height"] for box in page.boxes("figure img")) >= 230
    for id in slides:
        page.press("ArrowRight")
        assert at_the_top(page) == id
    page.press("ArrowLeft")
    assert at_the_top(page) == slides[-2]


@pytest.mark.parametrize("size", [(1280, 420), PHONE], ids=str)
def test_turning_skips_nothing_of_a_step_that_is_taller_than_the_window(walk, size):
    page = walk("#shrinkage", size)
    places = [page.evaluate("scrollY")]
    while at_the_top(page) != "convexity":
        page.press("ArrowRight")
        places.append(page.evaluate("scrollY"))
        assert 0 < places[-1] - places[-2] <= size[1] + 1
    assert len(places) > 2
    page.press("ArrowLeft")
    assert page.evaluate("scrollY") == pytest.approx(places[-2], abs=1)


def test_on_a_phone_a_control_and_all_its_results_are_in_view_together(walk):
    page = walk(size=PHONE)
    for control, key in product(CONTROLS, ("Home", "End")):
        page.each(f"{control} input", "e.focus()")
        page.each(control, "e.scrollIntoView()")
        page.press(key)
        boxes = page.boxes(f"{control} :is(input, button, .plots > svg, .reading-out)")
        assert all(box["top"] >= 0 and box["bottom"] <= PHONE[1] for box in boxes)
        assert min(box["height"] for box in page.boxes(f"{control} .plots > svg")) >= 150


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_a_remote_turns_the_page_after_a_slider_was_touched(walk, pointer):
    page = walk("#move-epsilon")
    for key, reached in [("ArrowRight", "heat"), ("PageDown", "heat"), ("PageUp", "inverse")]:
        page.each("#move-epsilon", "e.scrollIntoView()")
        nudge(page, "#move-epsilon", pointer)
        chosen = sliders(page, "#move-epsilon")
        assert chosen[0] < 6
        page.press(key)
        assert (at_the_top(page), sliders(page, "#move-epsilon")) == (reached, chosen)


def test_a_slider_that_was_reached_by_tab_keeps_the_arrows_but_not_page_down(walk):
    page = walk("#move-time")
    page.click("#move-time h2")
    page.press("Tab")
    page.press("ArrowRight")
    page.press("Enter")
    assert sliders(page, "#move-time") == [1]
    page.press("PageDown")
    assert at_the_top(page) == "estimators"
    page.press("ArrowRight")
    assert (at_the_top(page), sliders(page, "#move-time")) == ("rates", [1])


@pytest.mark.parametrize("control", CONTROLS)
def test_every_slider_changes_every_picture_and_reset_restores_them(walk, control):
    page = walk(control)
    start = pictures(page, control)
    assert len(start) == 3
    for k in range(len(sliders(page, control))):
        page.evaluate(f"document.querySelectorAll('{control} input')[{k}].focus()")
        for key in ("End", "Home"):
            before = pictures(page, control)
            page.press(key)
            after = pictures(page, control)
            assert all(a != b and "NaN" not in b for a, b in zip(before, after, strict=True))
        page.press("End")
        page.click(f"{control} button")
        assert pictures(page, control) == start


@pytest.mark.parametrize("cached", [True, False], ids=["kept in memory", "loaded again"])
def test_after_back_the_pictures_agree_with_the_sliders(walk, cached):
    page = walk()
    if not cached:
        page.evaluate("addEventListener('unload', () => {})")
    for control in CONTROLS:
        start = pictures(page, control)
        page.each(control, "e.scrollIntoView()")
        nudge(page, control)
        assert pictures(page, control) != start
    chosen = sliders(page, ".control"), pictures(page, ".control")
    page.evaluate("window.stayed = true")
    page.click("#heat .claim", leaves_for="claims/")
    page.back("walk.html")
    assert cached or not page.evaluate("window.stayed")
    assert (sliders(page, ".control"), pictures(page, ".control")) == chosen


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_an_atom_can_be_dragged(walk, pointer):
    page = walk("#move-atoms", PHONE)
    page.drag(page.centre("#move-atoms .atom"), (-32, 0), pointer)
    place, *others = sliders(page, "#move-atoms")
    assert place < -4
    assert others == [2, 0, 6, 2.5, 2]
    page.drag(page.centre("#move-atoms input"), (30, 0), pointer)
    assert sliders(page, "#move-atoms")[0] > 2


def test_a_swipe_from_an_atom_or_its_plot_or_its_slider_scrolls_and_moves_none(walk, browser):
    page = walk("#move-atoms", PHONE)
    before = sliders(page, "#move-atoms"), pictures(page, "#move-atoms")
    # Firefox sends a driver's touches to the page alone: it neither scrolls nor cancels them.
    scrolls = browser.name != "firefox"
    for part in [".atom", ".title"] + ["input"] * scrolls:
        start, place = page.centre(f"#move-atoms {part}"), page.evaluate("scrollY")
        page.drag(start, (12, 80), "touch")
        assert (sliders(page, "#move-atoms"), pictures(page, "#move-atoms")) == before
        assert page.evaluate("scrollY") < place or not scrolls


def test_the_browser_agrees_with_ball_arithmetic_on_atoms(walk):
    page = walk()
    prior = atoms(-5, 1, weights=["1/4", "3/4"])
    given = [{"place": -5, "weight": 0.25}, {"place": 1, "weight": 0.75}, {"place": 3, "weight": 0}]
    for y in (-1000, -2, 0.5, 1000):
        found = page.evaluate(f"posterior({given}, {y})")
        assert found["mean"] == pytest.approx(float(prior.posterior(y)[0]), rel=1e-12)
        assert found["c"] == pytest.approx(float(prior.c(y)), rel=1e-12)


@pytest.mark.parametrize(
    "control, key, shown",
    [
        ("#move-epsilon", "Home", "−3.535 × 10⁻³⁰ ≤ h(7.519) ≤ −3.534 × 10⁻³⁰"),
        ("#move-time", "End", ", 0.45) ≤ −"),
    ],
    ids=["epsilon", "time"],
)
def test_a_value_proved_negative_is_enclosed_and_marked(walk, control, key, shown):
    page = walk(control)
    page.each(f"{control} input", "e.focus()")
    page.press(key)
    (reading,) = page.each(f"{control} .reading-out")
    assert shown in " ".join(reading.split())
    assert "=" not in reading
    plot, dot = (page.boxes(f"{control} .plots > :last-child {part}")[0] for part in ("", "circle"))
    assert plot["left"] < dot["x"] < plot["right"]
    assert plot["top"] < dot["y"] < plot["bottom"]


def test_the_steps_of_the_theorem_state_it(walk):
    statements = walk().each("#theorem .theorem, #ridge .theorem", "e.textContent")
    assert len(statements) == 2
    assert all("normal noise" in text and "polynomial" in text for text in statements)


@pytest.mark.parametrize(
    "file, changes",
    [
        ("walk.html", {"<script defer": "<script type='text/plain'"}),
        ("static/walk.css", {"@media print": "@media all", "@media screen": "@media print"}),
    ],
    ids=["without JavaScript", "in print"],
)
def test_tables_stand_in_for_the_sliders(tab, full, tmp_path, file, changes):
    folder = shutil.copytree(full.folder, tmp_path / "site")
    text = (folder / file).read_text(encoding="utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    (folder / file).write_text(text, encoding="utf-8")
    page = tab()
    page.goto(folder / "walk.html")
    counts = [len(page.visible(part)) for part in ("figure img", "table.unscripted", "input")]
    assert counts == [9, 2, 0]
