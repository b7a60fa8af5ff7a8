"""The ways into the pipeline: the batch command, Gradescope's script, and a plugin for `otter run`."""
