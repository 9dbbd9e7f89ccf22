"""The selected ball's next step, taken apart where the ball stands. `arrows.py` puts it together."""
