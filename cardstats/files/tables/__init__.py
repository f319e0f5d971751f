"""Reading a user's own table: `sheet` gets the cells, and each shape has a file of its own."""
