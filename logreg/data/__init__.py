"""Tables, their columns, and the design matrix made from them."""
