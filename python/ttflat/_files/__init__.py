"""Work on files of any kind, and on folders of them."""
