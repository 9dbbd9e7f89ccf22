"""Line searches: they choose the t of θ ← θ − t·direction by trying some."""
