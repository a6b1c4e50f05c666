"""What can be said about a run or a table: scores, inference and explanations."""
