"""``python -m cardstats`` is the ``cardstats`` command."""

from cardstats.cli.main import main

if __name__ == "__main__":
    main()
