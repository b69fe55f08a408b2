#!/usr/bin/env python3
"""Another name for `python -m life_core.dask`. `pip install -r cluster/requirements.txt` installs what it needs."""

import sys

try:
    from life_core.dask import main
except ModuleNotFoundError as error:
    sys.exit(f"error: {error}; in the repository's root, run `pip install -r cluster/requirements.txt`")

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
