"""From OpenACC's constructs and clauses to the codegen ops."""
