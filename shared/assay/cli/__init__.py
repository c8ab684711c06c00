"""The `assay` command. Modules import the library inside their commands, which keeps `--help` fast."""
