"""What reading and printing MLIR text is made of: tokens, attributes, names and forms."""
