//! Servers' logs, as rcssserver3d and RoboViz write them: one monitor frame on each line.
