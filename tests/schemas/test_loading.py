"""`load_schema`: its sources, its errors, the names of its types, and its memory."""

import concurrent.futures
import pathlib
import pickle
import threading

import pytest

import ttflat
from support import apart, flatc, needs

TEXT = b"""\
// A parcel on its way.
namespace post;
enum Speed : ubyte { Slow, Fast }
struct Size { width: short; height: short; }
table Parcel { label: string (required); size: Size; speed: Speed = Fast; }
root_type Parcel;
file_identifier "POST";
"""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_a_schema_lists_its_types():
    schema = ttflat.load_schema(TEXT)
    assert list(schema) == list(schema.types()) == ["post.Parcel", "post.Size", "post.Speed"]
    assert (len(schema), schema.root, schema.identifier) == (3, schema["post.Parcel"], b"POST")
    assert schema.types()["post.Size"] == ["struct post.Size", "  width i16", "  height i16"]
    assert issubclass(schema.root, ttflat.Table)
    assert issubclass(schema["ParcelBuilder"], ttflat.TableBuilder)


def test_every_source_of_one_schema_gives_one_object_without_flatc(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FLATC", str(tmp_path / "none"))
    path = write(tmp_path / "schéma of post.fbs", TEXT)
    windows = b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")
    sources = [path, str(path), bytearray(TEXT), memoryview(TEXT), windows]
    for source in [*sources, write(tmp_path / "windows.FBS", windows)]:
        assert ttflat.load_schema(source) is ttflat.load_schema(TEXT)


def test_a_compiled_schema_equals_its_text(tmp_path):
    flatc.run("--binary", "--schema", "-o", tmp_path, write(tmp_path / "post.fbs", TEXT))
    compiled = tmp_path / "post.bfbs"
    assert ttflat.load_schema(compiled) is ttflat.load_schema(TEXT)
    assert ttflat.load_schema(compiled.read_bytes()) is ttflat.load_schema(TEXT)
    with pytest.raises(ttflat.FormatError, match=r"cut\.bfbs"):
        ttflat.load_schema(write(tmp_path / "cut.bfbs", compiled.read_bytes()[:200]))


def test_an_include_is_found_beside_its_file_and_then_in_the_given_folders(tmp_path):
    text = b'include "post.fbs"; table Van { load: [post.Parcel]; }'
    van = write(tmp_path / "own/van.fbs", text)
    library = write(tmp_path / "library/post.fbs", TEXT).parent
    with pytest.raises(ttflat.FormatError, match=r'"post\.fbs" is not in .*own; include='):
        ttflat.load_schema(van)
    schema = ttflat.load_schema(text, include=library)
    for include in (library, str(library), [tmp_path, library], iter([library])):
        assert ttflat.load_schema(van, include=include) is schema
    assert (schema.root, schema.identifier) == (None, None)
    write(tmp_path / "own/post.fbs", b"namespace post; table Parcel {}")
    assert list(ttflat.load_schema(van, include=library)) == ["Van", "post.Parcel"]


def test_files_may_include_each_other(tmp_path):
    write(tmp_path / "b.fbs", b'include "a.fbs"; include "./b.fbs"; table B { n: int; }')
    first = write(tmp_path / "a.fbs", b'include "b.fbs"; include "b.fbs"; table A { b: B; }')
    assert list(ttflat.load_schema(first)) == ["A", "B"]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_mistake_has_the_place_in_the_file_that_holds_it(mark, newline, tmp_path):
    text = mark + newline.join([b"// One.", b"table A {", b"  b: Missing;", b"}"])
    inner = write(tmp_path / "inner.fbs", text)
    outer = write(tmp_path / "outer.fbs", b'include "inner.fbs";')
    for source, file in [(text, None), (inner, inner), (outer, inner)]:
        place = r"inner\.fbs:3:6" if file else "line 3, column 6"
        with pytest.raises(ttflat.FormatError, match=f"{place}: the type Missing") as caught:
            ttflat.load_schema(source)
        for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
            assert (error.file and pathlib.Path(error.file), error.line, error.column) == (
                file,
                3,
                6,
            )


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        (b"table A { b: [ubyte] (vector64); }", ttflat.FormatError, r"A\.b uses 64-bit offsets"),
        (b"table A { b: string (offset64); }", ttflat.FormatError, r"A\.b uses 64-bit offsets"),
        (b"", ttflat.FormatError, "expected a declaration"),
        (TEXT.decode().encode("utf-16"), ttflat.FormatError, "found UTF-16"),
        (bytes(range(256)), ttflat.FormatError, "other binary data"),
        (TEXT.decode(), ValueError, "a str is taken as a path"),
        ("absent.fbs", FileNotFoundError, "absent.fbs"),
        (3, TypeError, "found int"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_source_that_is_refused_says_why(source, error, message):
    with pytest.raises(error, match=message):
        ttflat.load_schema(source)


def test_a_name_may_be_short_unless_it_is_ambiguous():
    schema = ttflat.load_schema(
        b"namespace a.x; table T {} table Only {} namespace b.x; table T { n: int; }"
        b"table Job {} table JobBuilder { n: int; }"
    )
    assert schema["Only"] is schema["x.Only"] is schema["a.x.Only"]
    assert schema["a.x.T"] is not schema["b.x.T"]
    assert issubclass(schema["JobBuilder"], ttflat.Table)
    for name in ("T", "x.T", "TBuilder"):
        with pytest.raises(KeyError, match=r"could be a\.x\.T or b\.x\.T"):
            schema[name]
    with pytest.raises(KeyError, match=r"no type .only.; it has a\.x\.Only"):
        schema["only"]
    assert [name in schema for name in ("Only", "nly", "T", 3)] == [True, False, False, False]


def test_a_changed_file_gives_the_new_schema_and_old_views_live_on(tmp_path):
    path = write(tmp_path / "a.fbs", b"table A { x: int = 1; } root_type A;")
    old = ttflat.load_schema(path).root
    view = old.loads(old.dumps({}))
    new = ttflat.load_schema(write(path, b"table A { x: int = 2; } root_type A;")).root
    assert (view.x, new.loads(new.dumps({})).x) == (1, 2)


def test_threads_that_race_get_the_same_classes():
    barrier = threading.Barrier(8)

    def classes(number):
        barrier.wait(60)
        schema = ttflat.load_schema(TEXT + b"table Race%d {}" % number)
        view = schema.root.loads(schema.root.dumps({"label": "", "size": (1, 2)}))
        return schema, type(view), type(view.size), type(view.speed), schema["ParcelBuilder"]

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for number in range(10):
            assert len(set(pool.map(classes, [number] * 8))) == 1


def resident_bytes():
    return 1024 * int(pathlib.Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0])


def load_again_and_again(way, folder):
    # A long default makes a leaked copy of the schema too large to hide in memory that was freed.
    fields = b'note: string = "%s";' % (b"x" * 20_000)
    text = TEXT.replace(b"size: Size;", b"size: Size;" + fields)
    root = ttflat.load_schema(text).root
    stored = pickle.dumps(root.loads(root.dumps({"label": "", "size": (1, 2)})))
    no_hash = b"namespace tt.target; table SystemDescRoot { %s } root_type SystemDescRoot;" % fields
    path = write(folder / "no_hash.fbs", no_hash)

    def refuse(load, source):
        with pytest.raises(ttflat.FormatError):
            load(source)

    load = {
        "text": lambda: ttflat.load_schema(text)["ParcelBuilder"],
        "pickle": lambda: pickle.loads(stored).size,
        "bad text": lambda: refuse(ttflat.load_schema, text + b"table Bad { b: Missing; }"),
        "bad pickle": lambda: refuse(pickle.loads, stored.replace(b"width i16", b"width i17")),
        "bad revision": lambda: refuse(ttflat.revision, path),
    }[way]
    for _ in range(50):
        load()
    before = resident_bytes()
    for _ in range(500):
        load()
    assert resident_bytes() - before < 1 << 20


@needs.linux
@pytest.mark.parametrize("way", ["text", "pickle", "bad text", "bad pickle", "bad revision"])
def test_loading_again_and_again_takes_no_memory(way, tmp_path):
    apart.run(load_again_and_again, way, tmp_path)
