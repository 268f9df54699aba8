//! Draws a Tiltyard replay as an animated GIF.
