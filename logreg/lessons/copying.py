"""A data set with its rows copied, to show how copies flatter a score."""

from dataclasses import replace

import numpy as np

from logreg.data.dataset import Dataset, dataset_cache


@dataset_cache(16, if_large=2)
def with_copies(dataset: Dataset, copies: int, together: bool) -> Dataset:
    """Each row `copies` times. If `together`, a row and its copies are one group."""
    rows, frame = np.arange(len(dataset.frame)).repeat(copies), dataset.frame
    compared = tuple(frame.columns) if together else ()
    return replace(
        dataset,
        frame=frame.iloc[rows].reset_index(drop=True),
        specification=replace(dataset.specification, copies=compared),
        split="stratified",
    )
