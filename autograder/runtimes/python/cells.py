from ..reading import is_code as is_code
from ..reading import read_cells as read_cells
