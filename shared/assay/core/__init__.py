"""The words that every part of Assay shares: message, tool, prompt. Nothing here does I/O."""
