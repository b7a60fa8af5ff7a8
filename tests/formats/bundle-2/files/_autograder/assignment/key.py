from autograder import number


@number(points=1)
def mean(data):
    return data.y.mean()
