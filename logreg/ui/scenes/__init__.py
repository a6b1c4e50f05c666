"""Each live page's controls, and the function that builds its scene."""
