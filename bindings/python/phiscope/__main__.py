"""The `phiscope` command, which is also `python -m phiscope`."""

import sys

from . import _native


def main() -> int:
    # A sweep starts the command again for each run. -P keeps the working folder's modules out.
    launcher = [sys.executable, "-P", "-m", "phiscope"]
    return _native.command(launcher, ["phiscope", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
