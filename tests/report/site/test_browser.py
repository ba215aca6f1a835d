import pytest

from verify.priors import atoms

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def pictures(page, control):
    return page.locator(f"#{control} .plots > svg").evaluate_all("all => all.map(s => s.innerHTML)")


def test_every_page_opens_cleanly_and_fits_a_phone(tab, site):
    page = tab(width=360)
    for file in sorted(site.folder.rglob("*.html")):
        page.goto(file.as_uri())
        assert page.evaluate(OVERFLOW) == 0, file.name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), file.name


def test_the_front_page_tells_the_story_in_one_screen(tab, full):
    page = tab()
    page.goto((full.folder / "index.html").as_uri())
    story = page.locator(".cards, .columns")
    assert max(story.evaluate_all("all => all.map(e => e.getBoundingClientRect().bottom)")) <= 800
    told = " ".join(story.all_text_contents())
    for words in ("The formula", "stands", "What holds", "What needs repair", "How strong"):
        assert words in told


def test_each_step_of_the_walk_fits_one_screen_and_the_arrow_keys_turn_to_it(tab, full):
    page = tab()
    page.goto((full.folder / "walk.html").as_uri())
    slides = page.locator(".slide").all()
    assert len(slides) == 11
    for slide in slides:
        page.keyboard.press("ArrowRight")
        box = slide.bounding_box()
        assert abs(box["y"]) <= 1
        assert box["height"] <= 801, slide.get_attribute("id")
    page.keyboard.press("ArrowLeft")
    assert abs(slides[-2].bounding_box()["y"]) <= 1


@pytest.mark.parametrize("control", ["move-atoms", "move-epsilon", "move-time"])
def test_every_slider_changes_every_picture_by_keyboard(tab, full, control):
    page = tab()
    page.goto((full.folder / "walk.html").as_uri())
    for slider in page.locator(f"#{control} input").all():
        page.locator(f"#{control} input").evaluate_all(
            "all => all.map(i => i.value = i.defaultValue)"
        )
        slider.dispatch_event("input")
        for key in ("End", "Home", "PageUp"):
            before = pictures(page, control)
            slider.press(key)
            after = pictures(page, control)
            assert len(after) >= 2
            assert all(
                old != new and "NaN" not in new for old, new in zip(before, after, strict=True)
            )


def test_an_atom_can_be_dragged(tab, full):
    page = tab()
    page.goto((full.folder / "walk.html").as_uri())
    atom = page.locator("#move-atoms circle").first
    atom.hover()
    box = atom.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] - 30, box["y"])
    page.mouse.up()
    assert float(page.locator("[name=place]").first.input_value()) < -4


@pytest.mark.parametrize("y", [-1000, -2, 0.5, 1000])
def test_the_browser_agrees_with_ball_arithmetic_on_atoms(tab, full, y):
    page = tab()
    page.goto((full.folder / "walk.html").as_uri())
    prior = atoms(-5, 1, weights=["1/4", "3/4"])
    given = [{"place": -5, "weight": 0.25}, {"place": 1, "weight": 0.75}, {"place": 3, "weight": 0}]
    found = page.evaluate("([atoms, y]) => posterior(atoms, y)", [given, y])
    assert found["mean"] == pytest.approx(float(prior.posterior(y)[0]), rel=1e-12)
    assert found["c"] == pytest.approx(float(prior.c(y)), rel=1e-12)


def test_the_smallest_epsilon_shows_a_dip_that_doubles_cannot_see(tab, full):
    page = tab()
    page.goto((full.folder / "walk.html").as_uri())
    page.locator("#move-epsilon input").press("Home")
    assert page.locator("#move-epsilon output").text_content() == "0.0001"
    assert "10⁻³⁰" in page.locator("#move-epsilon .reading-out").text_content()


def test_the_walk_reads_without_javascript_and_in_print(tab, full):
    unscripted, printed = tab(java_script_enabled=False), tab()
    printed.emulate_media(media="print")
    for page in (unscripted, printed):
        page.goto((full.folder / "walk.html").as_uri())
        assert page.locator("figure img:visible").count() == 8
        assert page.locator("table.unscripted:visible").count() == 2
        assert page.locator("input:visible").count() == 0


def test_a_node_traces_its_proof_and_opens_its_claim(tab, full):
    page = tab()
    page.goto((full.folder / "graph.html").as_uri())
    page.locator(".node[data-claim='polynomial.growth']").focus()
    traced = page.locator(".node.traced").evaluate_all("all => all.map(n => n.dataset.claim)")
    assert {"polynomial.factorisation", "polynomial.characteristic-function"} <= set(traced)
    assert "polynomial.marcinkiewicz" not in traced
    assert page.locator(".preview p:visible").get_attribute("data-claim") == "polynomial.growth"
    page.keyboard.press("Enter")
    page.wait_for_url("**/claims/polynomial.growth.html")


def test_every_label_of_the_graph_is_inside_its_box(tab, full):
    page = tab()
    page.goto((full.folder / "graph.html").as_uri())
    spills = """nodes => nodes.filter(node => node.getBBox().width >
        node.querySelector("rect").getBBox().width + 0.5).map(node => node.id)"""
    assert page.locator(".node").evaluate_all(spills) == []


def test_markup_stays_text(tab, awkward):
    page = tab()
    for file in awkward.folder.rglob("*.html"):
        page.goto(file.as_uri())
        made = page.locator("main script, math :is(b, [href])").count()
        bold = page.locator("b").all_text_contents()
        assert made == 0
        assert all(text.isdigit() or "shown" in text or "caught" in text for text in bold)
    page.goto((awkward.folder / "claims/mine.markup.html").as_uri())
    text = page.locator("main").text_content()
    for word in ("Bold", "in", "Notes", "Assume", "More", "Commentary", "step", "mutant", "code"):
        assert f"<b>{word}</b>" in text
    assert "{{ 7 * 7 }}" in text
