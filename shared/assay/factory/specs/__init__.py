"""What a team asks for: specs, the files that hold them, and catalogs of those."""
