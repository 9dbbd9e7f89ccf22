"""Text to tree, tree to exact derivatives, trees to numbers. Nothing that a user types is ever executed."""
