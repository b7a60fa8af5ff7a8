from .forms import VectorForm as VectorForm
