//! What every Tiltyard game shares: the rules trait, the runner and the replay format.
