"""The marking screen: a local web app on a results folder's store. It runs no student code."""
