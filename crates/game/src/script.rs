//! How a game presents itself to JavaScript bots.
