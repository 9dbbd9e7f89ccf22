#!/bin/sh
# Remakes the exported pictures of the README and the docs. `ballbowl` must be on the path.
set -e
cd "$(dirname "$0")"
ballbowl export race.toml -o race.gif --size 960x540
ballbowl export balls-and-bowls --scene 8 --at 40 -o map.png --size 880x495
ballbowl export balls-and-bowls --scene 19 --at 14 -o basins.png --size 880x495
