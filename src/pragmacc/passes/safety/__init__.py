"""What makes compiled Python safe: checked subscripts, and arrays that free themselves."""
