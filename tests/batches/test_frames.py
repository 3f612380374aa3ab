"""Data frames of pandas, polars and DuckDB as columns and as rows, and masked columns."""

import json
import math
from decimal import Decimal

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs, random_schemas
from support.records import FULL, ROWS, Record, batch, trees

ROUTES = [
    "pyarrow",
    "views",
    "to_pylist",
    "pandas",
    "pandas arrow",
    "pandas series",
    "polars",
    "polars series",
    "polars pandas",
    "polars parquet",
    "to_dicts",
    "duckdb",
    "duckdb parquet",
    "duckdb pandas",
]


@pytest.fixture
def pa():
    return needs.module("pyarrow", "arrow")


@pytest.fixture
def pd():
    return needs.module("pandas")


@pytest.fixture
def duckdb():
    with needs.module("duckdb", "duckdb").connect() as connection:
        yield connection


def through(route, arrow, folder):
    """Hand `arrow` to another tool, which drops the first row, and return what that tool gives."""
    pa, polars = needs.module("pyarrow", "arrow"), needs.module("polars", "arrow")
    table, path = pa.table(arrow), folder / "rows.parquet"
    keep = np.arange(len(table)) > 0
    if route.startswith("polars") or route == "to_dicts":
        frame = polars.DataFrame(arrow)
        if route == "polars parquet":
            frame.write_parquet(path)
            frame = polars.read_parquet(path)
        frame = frame.filter(keep)
        ways = {"polars series": "to_dict", "polars pandas": "to_pandas", "to_dicts": "to_dicts"}
        return getattr(frame, ways.get(route, "clone"))()
    if route.startswith("pandas"):
        mapper = needs.module("pandas").ArrowDtype if route == "pandas arrow" else None
        frame = table.to_pandas(types_mapper=mapper)[keep]
        return dict(frame.items()) if route == "pandas series" else frame
    if route.startswith("duckdb") or route == "views":
        connection = needs.module("duckdb", "duckdb").connect()
        if route == "views":
            connection.sql("set arrow_output_version = '1.5'")
            connection.sql("set produce_arrow_string_view = true")
            connection.sql("set arrow_output_list_view = true")
        rows = connection.from_arrow(table)
        if route == "duckdb parquet":
            rows.write_parquet(str(path))
            rows = connection.read_parquet(str(path))
        rows = rows.limit(len(table), offset=1)
        return rows.df() if route == "duckdb pandas" else rows
    return table.filter(keep).to_pylist() if route == "to_pylist" else table.filter(keep)


@pytest.mark.parametrize("route", ROUTES)
def test_every_kind_of_field_comes_back(route, tmp_path):
    rows = ROWS * 4
    assert trees(through(route, batch(rows), tmp_path)) == trees(rows[1:])


@pytest.mark.parametrize("route", ROUTES)
def test_real_operations_come_back(route, tmp_path):
    binary = ttflat.open(needs.corpus_file("programs/zimage_conv.ttnn"))
    operations, convolutions = binary.select(fb.Operation), binary.select(fb.Conv2dOp)
    members = [f"type.{member}" for member in sorted({op.type_type for op in operations})]
    for table, rows, paths in [
        (fb.Operation, operations[:40], ["type_type", *members, "debug_info", "loc_info"]),
        (fb.Conv2dOp, convolutions, []),
    ]:
        given = through(route, rows.to_arrow(*paths), tmp_path)
        data = table.dumps_many(given, revision=binary.revision)
        again = table.iter_loads(data, revision=binary.revision)
        assert [row.to_dict() for row in again] == [row.to_dict() for row in rows[1:]]


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 6, 7])
def test_rows_of_random_schemas_come_back_from_arrow(seed, pa, tmp_path):
    model = random_schemas.Schema(seed)
    table = ttflat.load_schema(model.save(tmp_path), include=tmp_path / "lib").root
    given = [random_schemas.for_ttflat(tree) for tree in random_schemas.trees(model)[:-1]]
    rows = batch(given, table)
    expected, dicts = [row.to_json() for row in rows], pa.table(rows).to_pylist()
    assert [row.to_json() for row in batch(dicts, table)] == expected
    assert [table.loads(table.from_json(json.dumps(row))).to_json() for row in dicts] == expected


def test_our_arrow_form_gives_the_bytes_of_the_plain_form(pa):
    rows = [{"type_type": "MatmulOp", "type": {"transpose_a": True}}, {"loc_info": "none"}]
    data = fb.Operation.dumps_many(rows)
    dicts = pa.table(fb.Operation.loads_many(data, revision="newest")).to_pylist()
    assert len(dicts[0]["type"]) > 100
    assert fb.Operation.dumps_many(dicts) == data
    assert fb.Operation.dumps_many([{"type": dicts[0]["type"]}, rows[1]]) == data


def test_json_lines_of_polars_and_duckdb_come_back(pa, duckdb, tmp_path):
    rows = [row | {"ratio": 0.1} for row in ROWS]
    duckdb.from_arrow(pa.table(batch(rows))).create_view("records")
    duckdb.sql(f"copy records to '{tmp_path}/rows.json'")
    polars = needs.module("polars", "arrow").DataFrame(batch(rows))
    for text in (polars.write_ndjson(), (tmp_path / "rows.json").read_text()):
        found = [Record.loads(Record.from_json(line)).to_dict() for line in text.splitlines()]
        assert found == trees(rows)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"part_type": "Leaf", "part": {"Leaf": None, "Pair": {}}}, "is Leaf, but .* member Pair"),
        ({"part_type": "NONE", "part": {"Pair": {}}}, "is NONE, but this has the member Pair"),
        ({"part_type": "Leaf", "part": {"Leaf": None}}, "is Leaf, but this has no member"),
        ({"part_type": "Leaf", "part": {"Leaf": {}, "Pair": {}}}, "both Leaf and Pair"),
        ({"part_type": "Leaf", "part": {"Leaf": {}, "id": 1}}, 'no field "Leaf"'),
        ({"part_type": "Leaf", "part": {"id": 1, "Leaf": {}}}, 'no field "Leaf"'),
        ({"part": {"Leaf": {"id": -1}}}, r"part.Leaf.id: expected 0 to"),
        ({"parts": [{"Leaf": None}]}, r"parts\[0\].*cannot hold a null"),
        ({"empty": {"_": True}}, 'no field "_"'),
        ({"leaf": {"_": None}}, 'no field "_"'),
    ],
)
def test_a_wrong_map_of_members_is_named(row, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Record.dumps(row)
    with pytest.raises(ttflat.FormatError, match=message):
        Record.from_json(json.dumps(row))


NAMESAKES = ttflat.load_schema(b"""
table Inner { n: int; }
table First { a: int; b: string; }
table Second { b: Inner; }
table Third { c: Third; d: Inner; }
table Scale { scale: float; }
union U { a: First, b: Second, c: Third, Scale }
table T { u: U; }
""")["T"]


@pytest.mark.parametrize(
    ("tag", "member"),
    [("a", {"a": 1, "b": "x"}), ("a", {"a": 0}), ("b", {"b": {"n": 1}}), ("Scale", {"scale": 2.0})],
)
def test_a_field_that_is_named_like_a_member_is_not_taken_for_one(tag, member):
    expected = [{"u_type": tag, "u": member}]
    for value in (member, {tag: member}, dict.fromkeys(["a", "b", "c", "Scale"]) | {tag: member}):
        for row in ({"u_type": tag, "u": value}, {"u": value, "u_type": tag}):
            assert trees([row], NAMESAKES) == expected
            assert trees({key: [cell] for key, cell in row.items()}, NAMESAKES) == expected
            assert trees([row], NAMESAKES, like=expected[0]) == expected
            assert [NAMESAKES.loads(NAMESAKES.from_json(json.dumps(row))).to_dict()] == expected


def test_what_fits_both_forms_is_in_flatcs_or_is_refused():
    row = {"u_type": "c", "u": {"c": {"d": {"n": 1}}}}
    assert trees([row], NAMESAKES) == [row]
    with pytest.raises(ValueError, match="may be the member c or its field c"):
        NAMESAKES.dumps({"u_type": "c", "u": {"c": {"c": None, "d": {"n": 1}}}})
    loose = NAMESAKES.loads(NAMESAKES.from_json('{"u_type": "Scale", "u": {"Scale": 2}}'))
    assert loose.u.scale == 2


def test_a_named_index_is_a_column(pd):
    frame = pd.DataFrame({"id": [1, 2, 3], "name": list("abc"), "leaf.id": [7, 5, 6]})
    expected = trees(frame.to_dict("list"))
    ranged = frame.drop(columns="id").set_axis(pd.RangeIndex(1, 4, name="id"))
    for indexed in (
        ranged,
        frame.set_index("leaf.id"),
        frame.set_index("id", drop=False),
        frame.set_index(["id", "name"]),
        frame.set_index("name", append=True),
        frame.set_index(["id", "name", "leaf.id"]),
        frame.groupby(["id", "name"]).sum(),
        frame.set_axis([9, 4, 4]),
    ):
        assert trees(indexed) == expected
    with pytest.raises(ValueError, match="another column gives this field"):
        trees(frame.set_axis(pd.Index([3, 2, 1], name="id")))
    with pytest.raises(TypeError, match='no field "row"'):
        trees(frame.rename_axis("row"))


def test_an_index_that_only_arrows_metadata_has_is_not_dropped(pd, pa):
    frame = pd.DataFrame({"big": [4, 4]}, index=pd.RangeIndex(1, 3, name="id"))
    with pytest.raises(ValueError, match='"id", which was the index'):
        trees(pa.Table.from_pandas(frame))
    assert trees(pa.Table.from_pandas(frame, preserve_index=True)) == trees(frame)
    assert len(trees(pa.Table.from_pandas(frame.rename_axis("row")))) == 2


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "O"])
def test_nan_stays_nan_unless_the_field_is_optional(dtype, pd):
    values = np.array([math.nan, 1.5], dtype)
    columns = dict.fromkeys(["single", "scale", "leaf.weight"], values)
    frame = pd.DataFrame(columns)
    for rows in (columns, frame, dict(frame.items())):
        first, second = batch(rows)
        assert math.isnan(first.single)
        assert math.isnan(first.leaf.weight)
        assert (first.scale, second.scale, second.single) == (None, 1.5, 1.5)


def test_nan_is_a_value_in_a_column_that_has_another_mark_for_what_is_missing(pd, pa):
    arrow = pa.array([math.nan, None])
    masked = np.ma.array([math.nan, 0], mask=[False, True])
    for values in (
        [math.nan, None],
        masked,
        arrow,
        pd.Series(pd.arrays.ArrowExtensionArray(arrow)),
    ):
        first, second = batch({"scale": values, "ratio": values})
        assert math.isnan(first.scale)
        assert (second.scale, second.ratio) == (None, 2)
    for values in (masked, arrow):
        with pytest.raises(TypeError, match=r"rows\[0\].Record.id.*NaN"):
            batch({"id": values})


@pytest.mark.parametrize("missing", ["nan", "none", "na", "float32"])
def test_what_pandas_marks_as_missing_is_absent(missing, pd):
    missing = {"nan": math.nan, "none": None, "na": pd.NA, "float32": np.float32("nan")}[missing]
    row = {name: value for name, value in FULL.items() if name not in ("ratio", "single")}
    frame = pd.DataFrame({name: pd.Series([missing, row[name]], dtype=object) for name in row})
    for rows in (frame, dict(frame.items()), {name: frame[name].to_numpy() for name in row}):
        assert trees(rows) == trees([{}, row])
    nested = pd.DataFrame({"leaf": [{"id": missing, "name": missing}, {"id": 2.0}]})
    assert trees(nested) == trees([{"leaf": {}}, {"leaf": {"id": 2}}])


def test_a_frame_from_uneven_dicts_and_its_conversions(pd):
    rows = [
        {"id": 1, "flag": False, "color": "Red", "name": "a", "leaf.id": 5, "shape": [1, 2]},
        {"limit": 7},
    ]
    expected = trees({name: [row.get(name) for row in rows] for name in rows[0] | rows[1]})
    frame = pd.DataFrame(rows)
    categories = frame.astype(dict.fromkeys(["id", "flag", "color", "name"], "category"))
    for given in (frame, frame.convert_dtypes(), categories, frame.to_dict("list")):
        assert trees(given) == expected
    assert trees(frame[1:].astype(float)) == expected[1:]
    assert trees({"leaf": {"id": frame["leaf.id"]}}) == trees([{"leaf": {"id": 5}}, {}])
    assert trees(frame[:0]) == []


def test_large_integers_of_pandas_stay_exact(pd):
    expected = trees([{"big": 2**64 - 1}, {}])
    for series in (pd.Series([2**64 - 1, None], dtype=dtype) for dtype in ("UInt64", object)):
        assert trees({"big": series}) == expected
    categories = pd.Categorical.from_codes([0, -1], np.array([2**64 - 1], "u8"))
    assert trees(pd.DataFrame({"big": categories})) == expected


def test_a_series_of_dicts_is_rows(pd):
    first, second = batch(pd.Series([{"single": math.nan, "id": 2.0}, {"id": math.nan}]))
    assert (math.isnan(first.single), first.id, second.id) == (True, 2, 0)


def test_times_are_no_integers(pd):
    times = pd.Series(np.array([1], "datetime64[ns]"))
    for series in (times, times - times, times.astype("category")):
        with pytest.raises(TypeError, match=r"rows\[0\].*signed.*Time"):
            batch(pd.DataFrame({"signed": series}))


@pytest.mark.parametrize(("dtype", "digits"), [("f2", 11), ("f4", 24), ("f8", 53)])
@pytest.mark.parametrize("form", ["array", "scalars", "arrow", "nested", "elements"])
def test_whole_floats_are_integers_where_none_can_have_been_rounded(dtype, digits, form, pa):
    table = ttflat.load_schema(b"table T { n: long; all: [long]; t: T; }")["T"]

    def written(*numbers):
        array = np.array([0] * 9 + [*numbers], dtype)
        if form == "nested":
            return [row.t.n for row in batch({"t": [{"n": n} for n in array]}, table)[9:]]
        if form == "elements":
            return [row.all[0] for row in batch({"all": list(array[:, None])}, table)[9:]]
        column = {"array": array, "scalars": list(array), "arrow": pa.array(array)}[form]
        return [row.n for row in batch({"n": column}, table)[9:]]

    largest = 2**digits - 1
    assert written(largest, -largest, -0.0) == [largest, -largest, 0]
    for wrong in (2**digits, -(2**digits)):
        with pytest.raises(ValueError, match=rf"rows\[10\].T.*rounded.*2\^{digits}"):
            written(1, wrong)
    for wrong in (0.5, math.inf):
        with pytest.raises(TypeError, match=r"rows\[10\].T.*expected an integer"):
            written(1, wrong)


def test_a_row_takes_no_float_for_an_integer_and_a_column_none_out_of_range():
    with pytest.raises(TypeError, match="expected an integer"):
        Record.dumps_many([{"id": 1.0}])
    with pytest.raises(ValueError, match=r"rows\[9\].Record.id: expected 0 to"):
        Record.dumps_many({"id": np.array([1.0] * 9 + [-1.0])})
    with pytest.raises(ValueError, match=r"Record.id: in row 1: .*too large"):
        Record.dumps_many({"id": [1, 2**200]})


def test_what_pandas_rounded_is_refused(pa):
    frame = pa.table(batch([{"leaf": {"id": 2**53 + 1}}, {}])).to_pandas()
    with pytest.raises(ValueError, match=r"rows\[0\].Record.leaf.id.*rounded"):
        trees(frame)


def test_dicts_of_several_members_that_arrow_gave_the_same_keys(pa):
    rows = [{"part_type": "Leaf", "part": {"id": 1}}, {"part_type": "Pair", "part": {"count": 2}}]
    table = pa.Table.from_pylist(rows)
    assert trees(table.to_pandas()) == trees(table.to_pylist()) == trees(rows)
    for part in ({"count": 2}, {"cuont": None}):
        with pytest.raises(TypeError, match="Leaf has no field"):
            trees([{"part_type": "Leaf", "part": part}])


@pytest.mark.parametrize("kind", ["decimal32", "decimal64", "decimal128", "decimal256", None])
def test_decimals_that_fit_are_numbers(kind, pa):
    def column(*texts):
        values = [None if text is None else Decimal(text) for text in ["0"] * 9 + [*texts]]
        return pa.array([None, *values], getattr(pa, kind)(9, 2))[1:] if kind else values

    found = batch({"limit": column("-12.00", None), "ratio": column("0.10", "-3.25")})[9:]
    assert [(row.limit, row.ratio) for row in found] == [(-12, 0.1), (None, -3.25)]
    with pytest.raises(TypeError, match=r"rows\[9\].Record.id: expected an integer.*decimal"):
        batch({"id": column("1.50")})
    with pytest.raises(ValueError, match=r"rows\[9\].Record.id: expected 0 to"):
        batch({"id": column("-1")})


def test_decimals_are_exact_or_rounded_once(pa):
    # This lies just above the middle of two floats of 32 bits, and rounds to that middle in 64.
    above = Decimal("1.00000005960464477539062500000001")
    row = {"big": Decimal(2**64 - 1), "single": above, "shape": [Decimal("1E+2")]}
    for rows in ([row], pa.Table.from_pylist([row])):
        (found,) = batch(rows)
        assert (found.big, found.single, list(found.shape)) == (2**64 - 1, 1 + 2**-23, [100])
    for name, text in [("big", 2**64), ("single", "1e39"), ("ratio", "1e999"), ("id", "1e999999")]:
        with pytest.raises(ValueError, match=f"{name}: expected"):
            Record.dumps({name: Decimal(text)})


def test_the_literals_sums_and_enums_of_duckdb(duckdb):
    rows = duckdb.sql("""
        select sum(i) as id, 0.1 as ratio, avg(i) as limit, [1.5, 2] as scales,
            18446744073709551615::hugeint as big, 'Blue'::enum('Red', 'Blue') as color,
            {x: 1.0, y: 0.5} as "part.Point", 'ab'::blob as data, [4, 5]::int[2] as shape,
            null as name
        from range(6) t(i) group by i % 2 order by id
    """)
    same = {"ratio": 0.1, "scales": [1.5, 2], "big": 2**64 - 1, "color": "Blue", "data": b"ab"}
    same |= {"part_type": "Point", "part": (1, 0.5), "shape": [4, 5]}
    assert trees(rows) == trees([same | {"id": 6, "limit": 2}, same | {"id": 9, "limit": 3}])


def test_the_groups_and_categories_of_polars():
    pl = needs.module("polars", "arrow")
    frame = pl.DataFrame({"color": ["Red", "Blue", "Red"], "shape": [1, 2, 3]})
    rows = [{"color": "Red", "shape": [1, 3], "id": 2}, {"color": "Blue", "shape": [2], "id": 2}]
    for dtype in (pl.String, pl.Categorical, pl.Enum(["Blue", "Red"])):
        groups = frame.cast({"color": dtype}).group_by("color", maintain_order=True)
        assert trees(groups.agg("shape", id=pl.col("shape").mean())) == trees(rows)


MASKABLE = ["id", "leaf.id", "limit", "scale", "name", "box.color", "part_type", "shape", "flag"]


@pytest.mark.parametrize("rows", [ROWS, ROWS[:1], ROWS[1:2], []])
def test_a_masked_fill_always_gives_a_masked_array_of_the_fields_type(rows):
    dtypes = [column.dtype for column in batch([FULL]).columns(*MASKABLE).values()]
    for fill in (np.ma.masked, dict.fromkeys(MASKABLE, np.ma.masked)):
        columns = batch(rows).columns(*MASKABLE, fill=fill)
        assert [column.dtype for column in columns.values()] == dtypes
        assert all(column.mask.shape == column.shape for column in columns.values())
        assert columns["leaf.id"].tolist() == [r.leaf and r.leaf.id for r in batch(rows)]
        assert columns["name"].tolist() == [row.get("name") for row in rows]
        assert columns["part_type"].tolist() == [row.get("part_type") for row in rows]


def test_masked_columns_are_written_back():
    rows = [
        {"leaf": {"id": 2**64 - 1}, "shape": [1, 2, 3], "name": "", "scale": math.nan, "limit": 0},
        {"shape": [4], "scales": [math.nan], "colors": ["Blue"]},
        {},
    ] * 5
    paths = ["leaf.id", "shape", "scales", "name", "scale", "limit", "colors[0]", "data"]
    columns = batch(rows).columns(*paths, fill=np.ma.masked)
    assert columns["shape"][:3].tolist() == [[1, 2, 3], [4, None, None], [None] * 3]
    assert [row.to_json() for row in batch(columns)] == [row.to_json() for row in batch(rows)]


def test_no_other_fill_invents_a_value(pd):
    rows, paths = batch([FULL, {}]), ["leaf.id", "limit", "name", "box.color", "scale"]
    for fill in (pd.NA, None, math.nan, (1,), [1, 2]):
        columns = rows.columns(*paths, fill=dict.fromkeys(paths, fill))
        assert [column[0] for column in columns.values()] == [7, 0, "née", "Blue", 0]
        assert {str(column[1]) for column in columns.values()} == {str(fill)}
    for fill in (pd.NA, None, math.nan):
        paths = ["leaf.id", "limit", "name", "scale"]
        columns = rows.columns(*paths, fill=dict.fromkeys(paths, fill))
        assert trees(columns)[1] == trees([{}])[0]
    padded = batch([{"shape": [1, 2]}, {"shape": [3]}, {}])
    assert trees(padded.columns("shape", fill=math.nan)) == trees(padded)


def test_sparse_floats_keep_the_limit_of_their_own_type():
    pd = needs.module("pandas")
    column = pd.arrays.SparseArray(np.float32([2**24 + 1, np.nan]))
    with pytest.raises(ValueError, match=r"below 2\^24"):
        fb.RepeatInterleaveOp.dumps_many(pd.DataFrame({"repeats": column}))
