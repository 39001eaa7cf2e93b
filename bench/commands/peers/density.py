"""Renders a density plot of a CSV file's x and y columns with datashader and pyarrow.

Usage: density.py INPUT_CSV OUTPUT_PNG
"""

import sys

import datashader
import pyarrow.csv
from datashader import transfer_functions


def render_density(input_path: str, output_path: str) -> None:
    rows = pyarrow.csv.read_csv(input_path).to_pandas()
    counts = datashader.Canvas(plot_width=1024, plot_height=768).points(rows, "x", "y")
    image = transfer_functions.shade(counts, cmap=["orange", "crimson", "indigo"], how="eq_hist")
    transfer_functions.set_background(image, "white").to_pil().save(output_path, compress_level=1)


if __name__ == "__main__":
    render_density(*sys.argv[1:])
