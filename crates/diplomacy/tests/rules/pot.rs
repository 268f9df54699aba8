use tiltyard_diplomacy::split_pot;
use tiltyard_game::Placing;

#[test]
fn the_pot_is_split_as_the_rules_say() {
    // Stakes, rake in basis points, ranks, centres; then the rake and the payouts.
    let table = [
        (500, 0, [1, 2, 3, 4, 5], [8, 3, 2, 1, 0], 0, [350, 75, 50, 25, 0]),
        (500, 250, [1, 2, 3, 4, 5], [8, 3, 2, 1, 0], 12, [343, 73, 48, 24, 0]),
        (500, 0, [2, 2, 1, 2, 2], [0, 0, 9, 0, 0], 0, [0, 0, 500, 0, 0]),
        (505, 0, [3, 1, 3, 1, 5], [2, 5, 2, 5, 0], 0, [75, 178, 75, 177, 0]),
        (503, 0, [1, 1, 1, 1, 1], [2, 2, 2, 2, 2], 0, [101, 101, 101, 100, 100]),
        // Each share is rounded once: 30% of 5 is 1.5, and two thirds of that is 1.
        (5, 0, [1, 2, 3, 4, 4], [8, 2, 1, 0, 0], 0, [4, 1, 0, 0, 0]),
        (0, 500, [1, 2, 3, 4, 5], [8, 3, 2, 1, 0], 0, [0; 5]),
        (u64::MAX, 10_000, [1, 2, 3, 4, 5], [8, 3, 2, 1, 0], u64::MAX, [0; 5]),
    ];
    for (stakes, rake_bps, ranks, centres, rake, payouts) in table {
        let placings: Vec<_> = ranks.into_iter().zip(centres).map(|(rank, score)| Placing { rank, score }).collect();
        let split = split_pot(stakes, rake_bps, &placings);
        assert_eq!((split.rake, split.payouts), (rake, payouts.to_vec()), "{stakes} at {rake_bps}");
    }
}
