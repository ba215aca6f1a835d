"""What holds of every page, and of the front page. The walk and the graph have their own files."""

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def test_every_page_opens_cleanly_and_fits_a_phone(tab, site):
    page = tab(width=360)
    for file in sorted(site.folder.rglob("*.html")):
        page.goto(file)
        assert page.evaluate(OVERFLOW) == 0, file.name
        assert all(page.each("img", "e.naturalWidth")), file.name


def test_the_front_page_tells_the_story_in_one_screen(tab, full):
    page = tab()
    page.goto(full.folder / "index.html")
    assert max(box["bottom"] for box in page.boxes(".cards, .columns")) <= 800
    told = " ".join(page.each(".cards, .columns"))
    for words in ("The formula", "stands", "What holds", "What needs repair", "How strong"):
        assert words in told


def test_markup_stays_text(tab, awkward):
    page = tab()
    for file in awkward.folder.rglob("*.html"):
        page.goto(file)
        assert not page.each("main script, math :is(b, [href])")
        assert all(text.isdigit() or "shown" in text or "caught" in text for text in page.each("b"))
    page.goto(awkward.folder / "claims/mine.markup.html")
    (text,) = page.each("main")
    for word in ("Bold", "in", "Notes", "Assume", "More", "Commentary", "step", "mutant", "code"):
        assert f"<b>{word}</b>" in text
    assert "{{ 7 * 7 }}" in text


def test_an_error_in_a_page_is_seen(tab, browser, tmp_path):
    (tmp_path / "page.html").write_text("<!DOCTYPE html><script>noSuchFunction()</script>")
    tab().goto(tmp_path / "page.html")
    assert "noSuchFunction" in browser.faults.pop()
