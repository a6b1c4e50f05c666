"""What is modelled: the specification, its terms, the design matrix, and the fitted model."""
