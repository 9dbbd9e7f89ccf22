"""The bars and boxes around the figure. Each shows the current scene and proposes new ones."""
