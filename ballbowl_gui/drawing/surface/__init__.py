"""The central panel: the surface, flat or in relief, and all that rolls on it."""
