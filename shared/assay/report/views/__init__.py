"""Each result in words, once. A view takes what it shows and reads no store."""
