"""Dialogs, imported only when they are opened."""
