//! The colours of the site's dark theme.

/// `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Colour(pub(crate) u32);

impl Colour {
    pub(crate) fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

pub(crate) const PAGE: Colour = Colour(0x0f121b);
pub(crate) const SURFACE: Colour = Colour(0x1c2130);
pub(crate) const LINE: Colour = Colour(0x353b52);
pub(crate) const MUTED: Colour = Colour(0xa3a9bd);
pub(crate) const INK: Colour = Colour(0xf1ecdf);
pub(crate) const GOLD: Colour = Colour(0xf2c14e);

/// West's, then East's.
pub(crate) const TEAMS: [Colour; 2] = [Colour(0xff8160), Colour(0x66acff)];
pub(crate) const HALVES: [Colour; 2] = [Colour(0x33212a), Colour(0x172940)];
pub(crate) const NEUTRAL_COLUMN: Colour = Colour(0x4a4229);
pub(crate) const WALL: Colour = Colour(0x59617d);

/// By seat.
pub(crate) const POWERS: [Colour; 5] =
    [Colour(0xff7d72), Colour(0x66acff), Colour(0x5fcd8b), Colour(0xf5cf55), Colour(0xc59bff)];
pub(crate) const REALMS: [Colour; 5] =
    [Colour(0x70343a), Colour(0x2d4c80), Colour(0x2a5c44), Colour(0x6e5c25), Colour(0x533c7c)];
pub(crate) const UNCLAIMED: Colour = Colour(0x474751);
pub(crate) const LAND: Colour = Colour(0x272d37);
pub(crate) const SHALLOWS: Colour = Colour(0x162a40);

/// The colours that a GIF keeps exactly, however full its palette gets.
pub(crate) const ALL: [&[Colour]; 6] = [
    &[PAGE, SURFACE, LINE, MUTED, INK, GOLD],
    &[NEUTRAL_COLUMN, WALL, UNCLAIMED, LAND, SHALLOWS],
    &TEAMS,
    &HALVES,
    &POWERS,
    &REALMS,
];
