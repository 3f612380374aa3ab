"""MkDocs hooks that bring files from outside `docs/` into the site.

The pages link to such files by their paths in the repository, so that the links also work in plain
Markdown. The site gets a page for each of those files, and the links are redirected to it.
"""

import pathlib
import posixpath
import re

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = pathlib.Path(__file__).resolve().parents[2]
# The Markdown files outside `docs/`, and the pages that they become.
OUTSIDE_PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
# The path of a relative link, without its anchor.
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")


def site_path(path: str) -> str:
    """Return the path in the site of the file that has `path` in the repository."""
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return OUTSIDE_PAGES.get(path, f"source/{path}.md")


def link_target(link: str, page: str) -> str:
    """Return the path in the repository that `link` names, on the site's page `page`."""
    folder = "" if page in OUTSIDE_PAGES.values() else posixpath.dirname(f"docs/{page}")
    return posixpath.normpath(posixpath.join(folder, link))


def source_page(path: str) -> str:
    """Return a page that shows the text file at `path`, and is left out of the search index."""
    language = {".py": "python", ".rs": "rust"}.get(posixpath.splitext(path)[1], "text")
    text = (ROOT / path).read_text("utf-8")
    return f"---\nsearch:\n  exclude: true\n---\n# {path}\n\n`````{language}\n{text}\n`````\n"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for path, page in OUTSIDE_PAGES.items():
        files.append(File.generated(config, page, abs_src_path=str(ROOT / path)))
    targets = {
        link_target(link, file.src_uri)
        for file in files.documentation_pages()
        for link in LINK.findall(file.content_string)
    }
    # A target that does not exist gets no page, so MkDocs reports the link as broken.
    for path in sorted(targets):
        if site_path(path).startswith("source/") and (ROOT / path).is_file():
            files.append(File.generated(config, site_path(path), content=source_page(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    here = page.file.src_uri
    if here.startswith("source/"):
        return markdown

    def redirect(link: re.Match[str]) -> str:
        target = site_path(link_target(link[0], here))
        return posixpath.relpath(target, posixpath.dirname(here) or ".")

    return LINK.sub(redirect, markdown)
