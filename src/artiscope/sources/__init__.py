"""Getting at the files of a corpus: download, unpack, list."""
