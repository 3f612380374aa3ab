"""What ttflat writes, a real runtime accepts.

TTFLAT_RANDOM_PROGRAMS sets how many random programs are tried, each also with a few mutations. The
runtime compiles every kernel, so each random program adds about ten seconds: about 40 seconds for
the default of four. Set it to 0 to try only the fixed programs.
"""

import os

import ttflat
from support import authored, runtime

RANDOM_PROGRAMS = int(os.environ.get("TTFLAT_RANDOM_PROGRAMS", "4"))
MUTATIONS = 4

# The runtime at hand is a fork, and the tool that submits files lacks its tags for these tables.
UNTRIED = {"embedding", "layer_norm", "linear", "transpose"}
# It fails on these whoever wrote the file.
FAULTS_OF_THE_FORK = {"asinh", "isfinite"}


def test_the_runtime_accepts_whatever_check_passes(tmp_path):
    def save(name, program):
        return ttflat.save(tmp_path / f"{name}.ttnn", program, system="p150")

    builds = authored.BY_METHOD | authored.NEED_HELP | {"block": authored.transformer_block}
    binaries = {name: save(name, authored.program_of(build)) for name, build in builds.items()}
    for name, build in authored.WITH_OPTIONS.items():
        binaries[name] = save(name, authored.program_of(build))
    binaries["slice_of_block"] = binaries["block"].slice(5, 16)
    assert [name for name, binary in binaries.items() if ttflat.check(binary)] == []
    for seed in range(RANDOM_PROGRAMS):
        binary = save(f"random_{seed}", authored.random_program(seed, strict=False)[0])
        binaries[f"random_{seed}"] = binary
        for mutation in range(seed * MUTATIONS, (seed + 1) * MUTATIONS):
            binaries[f"mutated_{mutation}"] = authored.mutated(binary, mutation)

    paths = []
    for name, binary in binaries.items():
        if name not in UNTRIED | FAULTS_OF_THE_FORK and not ttflat.check(binary):
            paths.append(tmp_path / f"{name}.ttnn")
            binary.save(paths[-1])
    verdicts = runtime.verdicts(paths)
    assert {path.stem: text for path, text in verdicts.items() if text != "accepted"} == {}
