//! What the arena server keeps: agents, matches in progress and the ledger.
