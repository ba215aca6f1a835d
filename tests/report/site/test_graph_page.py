import pytest

from verify.claims import select

GROWTH = ".node[data-claim='polynomial.growth']"


@pytest.fixture
def graph(tab, full):
    def open_graph(*size, anchor=""):
        page = tab(*size)
        page.goto(full.folder / "graph.html", anchor)
        return page

    return open_graph


def traced(page):
    return set(page.each(".tracing .node.traced", "e.dataset.claim"))


def previewed(page):
    return page.visible(".preview [data-claim]", "e.dataset.claim")


def test_a_node_traces_its_proof_and_opens_its_claim(graph):
    page = graph()
    page.each(GROWTH, "e.focus()")
    assert {"polynomial.factorisation", "polynomial.characteristic-function"} <= traced(page)
    assert "tweedie.mean" not in traced(page)
    assert previewed(page) == ["polynomial.growth"]
    page.press("Enter", leaves_for="claims/polynomial.growth.html")


def test_a_mouse_opens_a_claim_with_one_click(graph):
    graph().click(GROWTH, leaves_for="claims/polynomial.growth.html")


def test_every_label_is_inside_its_box(graph):
    spills = graph().each(".node", "e.getBBox().width - e.querySelector('rect').getBBox().width")
    assert max(spills) <= 1.5


def test_a_tap_lights_a_proof_until_it_is_dismissed(graph):
    page = graph(390, 720)
    page.click(GROWTH, "touch")
    lit = traced(page)
    assert "polynomial.factorisation" in lit
    for swipe in ((0, -120), (-120, 0)):
        page.drag((200, 250), swipe, "touch")
        assert (traced(page), previewed(page)) == (lit, ["polynomial.growth"])
    assert page.boxes(".preview")[0]["height"] <= 720 / 2
    page.click(".preview button", "touch")
    assert (traced(page), previewed(page)) == (set(), [])


@pytest.mark.parametrize(
    "target", [GROWTH, ".preview [data-claim]:not([hidden]) .open"], ids=["box", "link"]
)
def test_a_second_tap_opens_the_claim(graph, target):
    page = graph(390, 720)
    page.centre(GROWTH)
    page.each(GROWTH, "scrollBy(0, e.getBoundingClientRect().bottom - innerHeight)")
    (box,) = page.boxes(GROWTH)
    page.drag((box["x"] + 20, box["y"] + 10), (0, 0), "touch")
    assert page.boxes(GROWTH)[0]["bottom"] <= page.boxes(".preview")[0]["top"]
    page.click(target, "touch", leaves_for="claims/polynomial.growth.html")


def test_a_link_to_a_node_lights_its_proof_and_escape_dismisses_it(graph):
    page = graph(anchor="#node-polynomial.growth")
    assert "polynomial.factorisation" in traced(page)
    page.press("Escape")
    assert not traced(page)


def test_a_claims_page_lists_all_that_it_rests_on(tab, full):
    catalogue, _ = select()
    id = "estimators.lindsey"
    assert len(catalogue.foundations(id)) > len(catalogue[id].uses)
    page = tab()
    page.goto(full.folder / f"claims/{id}.html")
    assert page.each(".foundations .claim > :last-child") == catalogue.foundations(id)
