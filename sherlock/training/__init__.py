"""Training, distilling and exporting the relevance scorer. Needs the `torch` extra."""
