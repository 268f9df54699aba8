//! Tournament schedules, run locally or over NATS.
