//! Language models as players and as bot authors.
