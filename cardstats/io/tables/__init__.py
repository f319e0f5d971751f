"""Reading a user's table: its cells, its layout, its columns, and then its games or totals."""
