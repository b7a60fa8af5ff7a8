"""From one student's files, folders and zips to the cells that are run. Nothing here runs them."""
