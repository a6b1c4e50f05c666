"""What can be said about a run: scores, validation and explanations."""
