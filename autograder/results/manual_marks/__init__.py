"""The marks that people give: logged from the screen and from sheets, and laid over the automatic ones."""
