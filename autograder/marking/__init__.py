"""From the values of a run to marks. Pure: no file is read and no student code is run."""
