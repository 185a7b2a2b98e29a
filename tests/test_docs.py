"""Every example in the README and the docs is run: one test a page, in an empty folder."""

import os
import re
import subprocess
import sys
import textwrap
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import NamedTuple

import pytest
from plugin_packages import fever_installed, use_site  # noqa: F401

from afflict import AfflictError, play_script
from afflict.house_rules import with_rule_files

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(r"^( *)(`{3,})(\w*)([^\n]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
NOT_RUN = {"text", "sh", "powershell", "json", "toml"}


class Block(NamedTuple):
    language: str
    title: str | None
    text: str
    line: int
    """The line of the page on which its text begins."""


def blocks_of(markdown):
    for fence in FENCE.finditer(markdown):
        title = re.search(r'title="([^"]+)"', fence[4])
        line = markdown.count("\n", 0, fence.start(5)) + 1
        yield Block(fence[3], title and title[1], textwrap.dedent(fence[5]), line)


def exchanges_of(transcript):
    """Each `$ command`, with its continued lines, and the output shown for it."""
    before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", transcript, flags=re.MULTILINE)
    assert parts and not before.strip(), "a console block begins with `$ `"
    return zip(parts[::2], parts[1::2], strict=True)


def matches(shown, printed):
    """`…` stands for anything within a line, or alone on its line for any lines."""
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in _lines(shown)
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(printed))) is not None


def _lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def run_console(block, where):
    if os.name == "nt":
        pytest.skip("the examples are written for a Unix shell")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, shown in exchanges_of(block.text):
        done = subprocess.run(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1", "USER": "gm"},
            encoding="utf-8",
            timeout=300,
        )
        failure = re.search(r"# exit (\d+)$", command)
        status = int(failure[1]) if failure else 0
        if done.returncode != status or not matches(shown, done.stdout):
            pytest.fail(
                f"{where}: $ {command}\n--- the page shows (exit {status})\n{shown}"
                f"--- it prints (exit {done.returncode})\n{done.stdout}",
                pytrace=False,
            )


def run_page(markdown, name):
    namespace = {"__name__": "__main__"}
    for block in blocks_of(markdown):
        where = f"{name}:{block.line}"
        if block.title:
            Path(block.title).parent.mkdir(parents=True, exist_ok=True)
            Path(block.title).write_text(block.text, encoding="utf-8")
        if block.language == "encounter":
            try:
                play_script(with_rule_files(block.text.splitlines(), Path())).close()
            except AfflictError as error:
                pytest.fail(f"{where}: {error.where}: {error}", pytrace=False)
        elif block.language == "console":
            run_console(block, where)
        elif block.language == "python":
            exec(compile("\n" * (block.line - 1) + block.text, name, "exec"), namespace)
        elif block.language not in NOT_RUN:
            pytest.fail(f'{where}: no test knows the language "{block.language}"', pytrace=False)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AFFLICT_AUTHOR", raising=False)
    for settings in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):  # `serve` keeps its links there.
        monkeypatch.setenv(settings, str(tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run_as_shown(page, request):
    if page.stem == "plugins":
        request.getfixturevalue("fever_installed")
    run_page(page.read_text(encoding="utf-8"), str(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", re.sub(r"`[^`\n]*`", "", prose))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page_and_gives_the_test_command_of_ci():
    readme, *pages = PAGES
    text = readme.read_text(encoding="utf-8")
    assert [page.name for page in pages if f"(docs/{page.name})" not in text] == []
    assert (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()[-1] in text.splitlines()


def test_the_card_plays_from_top_to_bottom():
    card = (ROOT / "docs" / "card.md").read_text(encoding="utf-8")
    _, *others = parts = re.split(r"^\| In (\S+) \|", card, flags=re.MULTILINE)
    games = dict(zip(["dice-pool", *others[::2]], parts[::2], strict=True))
    assert list(games) == ["dice-pool", "lur-asko", "d20"]
    for ruleset, rows in games.items():
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", rows, re.MULTILINE))
        lines = [ruleset, "seed 1", *re.findall(r"`(.*?)`", first_cells)]
        done = subprocess.run(
            [sys.executable, "-m", "afflict", "play", f"{ruleset}.afflict"],
            input="\n".join(lines),
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert f". {lines[2]}\n" in done.stdout


def test_the_table_of_functions_names_real_ones():
    page = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(afflict[\w.]+)` \| (.*)", page, re.MULTILINE)
    assert rows
    for module, calls in rows:
        for name, arguments in re.findall(r"`(\w+)\((.*?)\)`", calls):
            taken = signature(getattr(import_module(module), name)).parameters
            assert set(re.findall(r"\w+", arguments)) <= set(taken), name


@pytest.mark.parametrize(
    "markdown",
    [
        "```console\n$ echo one\ntwo\n```",
        "```console\n$ echo one; echo two\none\n```",
        "```console\n$ echo one; echo two\non…wo\n```",
        "```console\n$ false\n```",
        "```console\n$ true  # exit 2\n```",
        "```encounter\nruleset dice-pool\nexpect time=1s\n```",
        "- a list\n  ```python\n  assert 1 == 2\n  ```",
        "```bash\ntrue\n```",
    ],
)
def test_a_wrong_example_fails(markdown):
    with pytest.raises((pytest.fail.Exception, AssertionError)):
        run_page(markdown, "page.md")


def test_blocks_share_a_folder_and_a_namespace():
    run_page(
        '```text title="a/b.txt"\none\ntwo\nthree 3\n```\n'
        "```console\n$ cat a/b.txt; exit 1  # exit 1\n…\nthree …\n…\n```\n"
        "```python\nimport pathlib\n```\n```python\npathlib.Path('ran').touch()\n```",
        "page.md",
    )
    assert Path("ran").exists()
