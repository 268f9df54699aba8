//! The rules of Capture the Flag.
