"""Checks that every line of docs/api.txt is still in the API that `cargo doc` has written.

`api.py --promise PATH...` adds the items whose paths start so, such as `testsift_core::Spectrum`.
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "target" / "doc"
PROMISED = ROOT / "docs" / "api.txt"

DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
MEMBER = re.compile(
    r'<h4 class="code-header">(.*?)</h4>'
    r'|<span id="structfield\.[^"]*"[^>]*>.*?<code>(.*?)</code>'
    r'|<section id="variant\.[^"]*"[^>]*>.*?<h3 class="code-header">(.*?)</h3>',
    re.DOTALL,
)
IMPLEMENTATION = re.compile(r'<h3 class="code-header">(impl.*?)</h3>', re.DOTALL)
BODY = re.compile(r"\s*\{.*", re.DOTALL)


def plain(markup: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div").replace("</div>", " ")))
    return re.sub(r",? \)", ")", " ".join(text.replace("ⓘ", "").split()).replace("( ", "("))


def lines_of(page: Path) -> Iterator[str]:
    """An item's declaration, fields, variants, own methods and traits, each behind its path."""
    text = page.read_text(encoding="utf-8")
    declaration = DECLARATION.search(text)
    if not declaration:
        return
    path = "::".join([*page.relative_to(DOCS).parent.parts, page.stem.split(".")[-1]])
    own, _, rest = text.partition('id="trait-implementations"')
    own = re.split(r'id="(?:synthetic-implementations|implementors|deref-methods)', own)[0]
    traits = IMPLEMENTATION.findall(rest.split('id="synthetic-implementations"')[0])
    members = ["".join(groups) for groups in MEMBER.findall(own)]
    yield f"{path}  {BODY.sub('', plain(declaration[1]))}"
    yield from (f"{path}  {plain(markup)}" for markup in members)
    names = (re.sub(r"^impl(<.*?>)? | for .*", "", plain(markup)) for markup in traits)
    yield from (f"{path}  impl {name}" for name in names if name != "StructuralPartialEq")


def main(arguments: list[str]) -> int:
    present = {line for page in DOCS.glob("testsift_*/**/*.*.html") for line in lines_of(page)}
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    if arguments[:1] == ["--promise"]:
        starts = tuple(path + end for path in arguments[1:] for end in ("::", " "))
        promised |= {line for line in present if line.startswith(starts)}
        PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")
    broken = sorted(promised - present)
    for line in broken:
        print(f"promised, but gone or changed: {line}", file=sys.stderr)
    return 1 if broken or not promised else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
