"""The marks that people give: read from their sheets, merged, and laid over the automatic ones."""
