from autograder import model_choice, number, ols, regression, written

formula = model_choice(response="y")


@regression
def fit(data, formula):
    return ols(formula, data)


beta = fit.beta(points=2)
rse = fit.rse()


@number(above=0)
def count(data):
    return len(data)


@written(points=2)
def reading(beta):
    """Reads the slope."""
