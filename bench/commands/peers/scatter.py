"""Renders a scatter plot of a CSV file's longitude and latitude columns with matplotlib.

Usage: scatter.py INPUT_CSV OUTPUT_PNG

Uses matplotlib's fastest path: no pyplot, no pandas, and `plot` instead of `scatter`.
"""

import sys

import numpy
from matplotlib.figure import Figure


def render_scatter(input_path: str, output_path: str) -> None:
    with open(input_path) as file:
        names = file.readline().strip().split(",")
        columns = [names.index("longitude"), names.index("latitude")]
        x, y = numpy.loadtxt(file, delimiter=",", quotechar='"', usecols=columns, unpack=True)

    figure = Figure(figsize=(10.24, 7.68), dpi=100)
    axes = figure.add_subplot(xlabel="longitude", ylabel="latitude")
    axes.plot(x, y, ".", markersize=2.3, markeredgewidth=0)
    axes.set_aspect(1 / numpy.cos(numpy.radians((y.min() + y.max()) / 2)))
    figure.savefig(output_path, pil_kwargs={"compress_level": 1})


if __name__ == "__main__":
    render_scatter(*sys.argv[1:])
