"""The command line: words and options. Commands import the library only when they run."""
