//! The rules of Tiltyard's five-power Diplomacy, and its house players.
