"""What the commands do with messages: batch files, and bare messages of any table or schema."""
