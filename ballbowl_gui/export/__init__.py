"""Takes the figure away: stills, clips, handouts and numbers. Each is work that can be cancelled."""
