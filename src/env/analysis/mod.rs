//! Statistics and events of a match, from its monitor frames.
