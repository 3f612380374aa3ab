"""`build` takes the JSON that flatc's parser takes, and reads the same values from it."""

import pytest

import ttflat
from support import flatc

TEMPLATE = """{
  HEAD
  version: {major: 0, minor: 0, patch: 1},
  system_desc: {chip_capabilities: [FLAGS], chip_descs: [{supported_data_types: [ENUM]}]},
  programs: [{
    name: TEXT,
    private: BOOL,
    inputs: [{global_id: UNSIGNED, desc: {shape: [INTEGERS]}}],
    operations: [{type_type: TAG, type: {start: FLOAT}}]
  }]
} TAIL"""

PLAIN = {
    "HEAD": "",
    "TAIL": "",
    "FLAGS": "0",
    "ENUM": '"Float32"',
    "TEXT": '"main"',
    "BOOL": "false",
    "UNSIGNED": "1",
    "INTEGERS": "4",
    "TAG": '"ArangeOp"',
    "FLOAT": "1.0",
}

SPELLINGS = {
    "HEAD": ["// a line\n", "/* a } block */", "/// docs\n", '"$schema": "a.json",', "mlir: null,"],
    "TAIL": ["// the end", "/* the end */\n"],
    "FLAGS": ["HostMMIO", '"HostMMIO"', '"1"', "0x1"],
    "ENUM": ["BFloat16", "2", '"2"', "0x2", "'BFloat16'", "BFloat16, UInt8,"],
    "TEXT": ["'it\\'s'", '"a // b /* c"', r'"\x41\u00e9\ud83d\ude00\/\b\f"', '"é"', "null"],
    "BOOL": ["true", '"true"', "1", '"1"', "0x0"],
    "UNSIGNED": ["0xFFFFFFFF", "0Xff", '"0x10"', '"7"', "+7", "007", '" 7 "'],
    "INTEGERS": ["-0x10", '"-3", 4', "1 /* , 2 */, 3", "1,", "", "-0"],
    "TAG": ["ArangeOp", "'ArangeOp'"],
    "FLOAT": [
        *["1", ".5", "5.", "+1e3", "1E-3", '"2.5"', "0x1.8p1", '"-0x1p-2"'],
        *["inf", "-inf", "+inf", "infinity", "nan", "-nan", '"inf"', "3.4028235e38", "1e-50"],
    ],
}


def document(**spellings):
    text = TEMPLATE
    for hole, plain in PLAIN.items():
        text = text.replace(hole, spellings.get(hole, plain))
    return text


def values(root):
    return [root.system_desc.to_json(), root.programs[0].to_json()]


@pytest.mark.parametrize(
    ("hole", "spelling"), [(hole, one) for hole, many in SPELLINGS.items() for one in many]
)
def test_a_spelling_means_what_it_means_to_flatc(hole, spelling):
    text = document(**{hole: spelling})
    theirs = flatc.text_to_binary(flatc.SCHEMAS / "ttnn/program.fbs", text)
    expected = values(ttflat.loads(theirs, revision="newest").root)
    assert values(ttflat.from_json(text, "ttnn").root) == expected


@pytest.mark.parametrize(
    ("hole", "spelling"),
    [
        ("HEAD", "/* never closed"),
        ("UNSIGNED", "0x100000000"),
        ("UNSIGNED", '"-1"'),
        ("UNSIGNED", "0x"),
        ("UNSIGNED", '"1 2"'),
        ("UNSIGNED", '""'),
        ("INTEGERS", "1,,2"),
        ("INTEGERS", '"1.5"'),
        ("ENUM", "Float33"),
        ("TEXT", "main"),
        ("FLOAT", "1.2.3"),
        ("FLOAT", '"1,5"'),
    ],
)
def test_what_flatc_refuses_is_refused_with_its_line(hole, spelling):
    text = document(**{hole: spelling})
    with pytest.raises(AssertionError, match="error"):
        flatc.text_to_binary(flatc.SCHEMAS / "ttnn/program.fbs", text)
    with pytest.raises(ttflat.FormatError, match=r"line \d+"):
        ttflat.from_json(text, "ttnn")
