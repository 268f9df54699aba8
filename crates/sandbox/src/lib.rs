//! Runs untrusted JavaScript in confined child processes.
