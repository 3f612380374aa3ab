"""Every name that the Rust code looks up in a table is one that the catalog has.

A field that a revision lacks reads as absent. So a typo, or a rename in a new revision, would
switch a rule off in silence.
"""

import dataclasses
import re

import pytest

from support import needs

CATALOG = needs.ROOT / "rust/flat/catalog"
SOURCES = [
    path
    for folder in ("flat/src", "program/src", "ttflat/src", "python/src/programs")
    for path in sorted(needs.ROOT.glob(f"rust/{folder}/**/*.rs"))
]

# The code has been read against this many revisions. If a later one takes a field from a table,
# teach the code the new name, and then raise this.
REVIEWED_REVISIONS = 352

# Names that the code uses for files of earlier revisions.
RETIRED = """
    DeallocOp DeviceDRAM DeviceL1 DispatchCommand HostDeallocCommand KernelDesc MultiDevice PCIE
    buffers constant_data dram dst_register_size_tiles eth eth_inactive expert_activation
    expert_to_token grid matmul_output memory_layout memory_space operands per_expert_total_tokens
    physical_helper_cores release sharded_buffer_config tilize_output
"""

# Words that stand in a list among the names of fields or types, but are none.
OTHER_WORDS = ""

LOOKUP = re.compile(
    r"""\b(?:field|require|text|int|ints|tables|payload|elements|member|member_name|boundary
            |stored|number|numbers|is_set|has)
        \((?:&?\w+,\s*)?"(\w+)"(?!,\s&)  # A `Debug` impl has `field("name", &value)`.
      | \bfield\.name\s[=!]=\s"(\w+)"
    """,
    re.VERBOSE,
)
PATH = re.compile(r"\bchild\(&\[([^\]]*)\]")
# `["a", "b"]` or `"a" | "b"`, whose names reach a lookup through a variable.
GROUP = re.compile(r'\[(?:\s*"\w+",?)+\s*\]|"\w+"(?:\s*\|\s*"\w+")+')


@dataclasses.dataclass(frozen=True)
class Row:
    """A field or member of `owner`, up to the revision `end`, or up to the newest."""

    owner: str
    name: str
    type: str
    end: int | None


class Catalog:
    def __init__(self, listing):
        self.types, self.fields, self.members = [], [], []
        for span, indent, text in re.findall(r"^(\d+\.\.\d*)( +)(.+)$", listing, re.M):
            end = int(span.partition("..")[2] or 0) or None
            words = text.split()
            if len(span + indent) < 11:
                keyword, owner = words[:2]
                self.types.append(Row(keyword, owner, owner, end))
            elif keyword in ("table", "struct") and words != ["-"]:
                self.fields.append(Row(owner, words[0], words[1].strip("[]"), end))
            elif words != ["-"]:
                self.members.append(Row(owner, words[0], words[-1], end))
        unions = {row.name for row in self.types if row.owner == "union"}
        for row in [row for row in self.fields if row.type in unions]:
            self.fields.append(dataclasses.replace(row, name=f"{row.name}_type"))

    def names(self, newest=False):
        rows = [*self.types, *self.fields, *self.members]
        return {row.name.rpartition(".")[2] for row in rows if not (newest and row.end)}

    def has_path(self, path):
        """Whether each field of `path` is one of a table that the field before it can hold."""
        owners = {row.owner for row in self.fields}
        for name in path:
            found = {row.type for row in self.fields if row.name == name and row.owner in owners}
            owners = found | {row.type for row in self.members if row.owner in found}
        return bool(owners)

    def dropped_since(self, revision):
        """The fields that later revisions took from a table that the newest still has."""
        kept = {(row.owner, row.name) for row in self.fields if row.end is None}
        tables = {row.name for row in self.types if row.end is None}
        late = [row for row in self.fields if row.end and row.end >= revision]
        return {(row.owner, row.name) for row in late if row.owner in tables} - kept


def product_code(path):
    code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", path.read_text())[0]
    return re.sub(r"(?m)^\s*//.*", "", code)


def words(code):
    return re.findall(r'"(\w+)"', code)


def looked_up(code, known):
    """The names that `code` looks up, and those that it lists beside `known` ones."""
    names = {direct or compared for direct, compared in LOOKUP.findall(code)}
    names |= {name for path in PATH.findall(code) for name in words(path)}
    for group in map(words, GROUP.findall(code)):
        if 2 * len(known.intersection(group)) >= len(group):
            names.update(group)
    return names


@pytest.fixture(scope="module")
def catalog():
    return Catalog((CATALOG / "types.txt").read_text())


@pytest.fixture(scope="module")
def code():
    return "\n".join(map(product_code, SOURCES))


def test_each_name_is_in_some_revision(catalog, code):
    names = looked_up(code, catalog.names())
    assert len(names) > 100
    assert names - catalog.names() - set(OTHER_WORDS.split()) == set()


def test_each_path_leads_somewhere(catalog, code):
    paths = [words(path) for path in PATH.findall(code)]
    assert [path for path in paths if not catalog.has_path(path)] == []


def test_each_table_that_is_named_exists(catalog, code):
    qualified = set(re.findall(r'"(tt\.target\.[\w.]*[A-Z]\w*)"', code))
    assert qualified - {row.name for row in catalog.types} == set()
    short = set(re.findall(r'"([A-Z]\w+(?:Op|Command|Params|Desc|Ref|Config))"', code))
    assert short - catalog.names() == set()


def test_each_name_is_in_the_newest_revision_unless_it_is_retired(catalog, code):
    gone = catalog.names() - catalog.names(newest=True)
    assert gone.intersection(words(code)) - set(RETIRED.split()) == set()


def test_no_new_revision_took_away_a_field_that_the_code_names(catalog, code):
    named = set(words(code))
    dropped = catalog.dropped_since(REVIEWED_REVISIONS)
    assert [(table, field) for table, field in dropped if field in named] == []


def test_typos_and_renames_are_found(catalog):
    code = """
        table.text("nmae"); member_name(&table, "dtpye"); table.child(&["desc", "lyout"]);
        matches!(name, "inputs" | "outpts")
    """
    assert looked_up(code, catalog.names()) - catalog.names() == {
        "nmae",
        "dtpye",
        "lyout",
        "outpts",
    }
    assert catalog.has_path(["desc", "layout", "memory_desc"])
    assert not catalog.has_path(["desc", "layout", "shape"])
    renamed = Catalog(
        "0..      table tt.MatmulOp\n0..9       transpose_a bool\n9..        flip_a bool\n"
        "0..      table tt.LinearOp\n0..        transpose_a bool\n"
    )
    assert renamed.dropped_since(9) == {("tt.MatmulOp", "transpose_a")}
    assert renamed.dropped_since(10) == set()
