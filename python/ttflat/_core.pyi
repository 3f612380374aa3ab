# The extension module. Its stubs are in `_stubs`, a file for each subject.
# ruff: noqa: F403
from ttflat._stubs.author import *
from ttflat._stubs.batches import *
from ttflat._stubs.caches import *
from ttflat._stubs.files import *
from ttflat._stubs.inspect import *
from ttflat._stubs.revisions import *
from ttflat._stubs.rewrite import *
from ttflat._stubs.schemas import *
from ttflat._stubs.tables import *
from ttflat._stubs.tensors import *

VERSION: str
MAX_EXPANSION: int
