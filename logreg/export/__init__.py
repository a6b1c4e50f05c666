"""What a person takes away: the model file, scored rows, code and the report."""
