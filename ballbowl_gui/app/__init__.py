"""The window. Gestures make new scenes, the player turns time into a step, and the stage draws it."""
