from .forms import PlotForm
from .forms.function import returned as returned

FigureForm = PlotForm
