"""Scenes and lessons as frozen values, their files, and the runs that follow from them. No Qt here."""
