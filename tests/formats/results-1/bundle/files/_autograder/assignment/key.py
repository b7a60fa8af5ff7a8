from autograder import *


@number(points=2)
def mean(data):
    return data.y.mean()


@plot(points=2)
def scatter(data):
    return [Points(data.x, data.y)]


@written(points=3)
def reading(mean):
    """2 points: says that y rises with x.
    1 point: claims no causation."""
