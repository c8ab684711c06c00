"""Reads a `promptfooconfig.yaml` as it is. Whatever Assay cannot run is named, and becomes an error."""
