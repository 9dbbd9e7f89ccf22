"""The panels beside the surface, a file each."""
