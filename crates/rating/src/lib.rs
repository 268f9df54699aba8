//! Ratings with intervals, and sequential tests.
