from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictability.copy.changes import marked_changes
from predictability.copy.markdown import Slot, parse
from predictability.copy.rendering import MAX_PLACEHOLDERS, problems, render

PLAIN_TAGS = {
    *("p", "a", "em", "strong", "s", "code", "pre", "ul", "ol", "li", "blockquote", "hr", "br"),
    *("h2", "h3", "h4", "h5", "h6", "img", "div", "table", "thead", "tbody", "tr", "th", "td"),
}
PLAIN_ATTRIBUTES = {"href", "rel", "title", "src", "alt", "id", "class", "tabindex", "start"}
PIECES = [
    *("<script>", "</script>", "<img src=x onerror=alert(1)>", "<", ">", '"', "'", "&#106;", "`"),
    *(
        "[a](",
        "![a](",
        ")",
        "javascript:alert(1)",
        "JaVa\tScript:x",
        "data:text/html,x",
        "//a.test",
    ),
    *("https://a.test/x.png", "/\\a.test", "/ok", '<var id="0"></var>', "{{ min_matches }}", "{{"),
    *("}}", "\n", "\n\n", " ", "# ", "|a|\n|-:|\n", "[x]: ", "[x]", "*", "\\", "> ", "- "),
]


def tags_of(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_whatever_is_typed_gives_plain_tags_safe_links_and_only_our_own_images(source):
    html = "".join(part for part in parse(source).parts if isinstance(part, str))
    for tag, attributes in tags_of(html):
        assert tag in PLAIN_TAGS
        assert attributes.keys() <= PLAIN_ATTRIBUTES
        assert not attributes.get("href", "").lower().startswith(("javascript:", "data:"))
        assert attributes.get("src", "/")[0] == "/"
        assert not attributes.get("src", "").startswith(("//", "/\\"))


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "[a](javascript:alert(1))",
        "[a](&#106;avascript:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:image/png;base64,AAAA)",
        '<a href="/" onclick="alert(1)">a</a>',
    ],
)
def test_html_and_script_links_do_nothing(db, source):
    for tag, attributes in tags_of(render(parse(source))):
        assert tag in ("p", "a")
        assert attributes.keys() <= {"rel"}


def test_template_syntax_is_not_run(db):
    assert render(parse("{% debug %} {{ request.user }}")) == (
        "<p>{% debug %} {{ request.user }}</p>\n"
    )


def test_a_placeholder_in_code_or_a_forged_gap_stays_text():
    source = """`{{ nothing }}` \\{{ nor this }} [a](/b '<var id="0"></var>')"""
    assert parse(source).slots == []
    assert problems(parse(source)) == []


def test_a_placeholder_may_differ_in_case_and_spacing():
    assert parse("a {{Matches   ATP}}").slots == [Slot(("matches", "atp"), alone=False)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ upset atp }}", "no such placeholder. Did you mean upsets?"),
        ("{{ }}", "no such placeholder"),
        ("{{ upsets }}", "Write it as {{ upsets tour [season] }}"),
        ("{{ upsets itf }}", "“itf” should be atp or wta"),
        ("{{ upsets atp 24 }}", "“24” should be a year"),
        ("See {{ patterns }}", "needs a line of its own"),
        ("{{ patterns }}\nabove", "needs a line of its own"),
        ("{{ upsets atp }", "no closing }}"),
        ("{{ season_chart atp 2024 no-one }}", "no season at /atp/2024/no-one/"),
        ("![a](https://a.test/b.png)", "not on this site"),
        ("[a](/atp/{{min_matches}}/)", "cannot go in a link’s address"),
        ("![{{ nothing }}](/a.png)", "or in an image"),
        ("![a](//a.test/b.png)", "not on this site"),
        ("{{ min_matches }}" * (MAX_PLACEHOLDERS + 1), "at most 200 placeholders"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(db, source, message):
    assert message in " ".join(problems(parse(source)))


def test_headings_leave_the_h1_to_the_page_and_get_distinct_addresses(db):
    tags = tags_of(render(parse("# Main\n\n## Main")))
    assert [tag for tag, _ in tags] == ["h2", "h2"]
    assert tags[0][1]["id"] == "section-main" != tags[1][1]["id"]


def test_changes_are_marked_word_by_word_and_stay_text():
    marked = marked_changes("same\na <b> won", "same\na <i> won")
    assert marked == '<p class="changes">a <del>&lt;b&gt; </del><ins>&lt;i&gt; </ins>won</p>'
