"""The classes of tables, and the revisions that they are read and written in."""
