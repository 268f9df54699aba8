use std::sync::Arc;

use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Map, Options, Power, house};
use tiltyard_game::Game;

use crate::{properties, tables};

/// A grid with homes down its left side, and a centre on every other square.
pub fn grid(width: usize, height: usize) -> Json {
    let id = |(x, y): (usize, usize)| format!("X{x}Y{y}");
    let squares = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let regions = squares.map(|(x, y)| {
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let adj: Json = around.into_iter().filter(|&(x, y)| x < width && y < height).map(id).collect();
        let home = Power::from_seat(y).filter(|_| x == 0);
        json!({"id": id((x, y)), "name": format!("Square {x} {y}"), "centre": x % 2 == 0, "home": home, "adj": adj})
    });
    json!({"id": "grid", "name": "Grid", "regions": regions.collect::<Json>()})
}

fn on(map: Json) -> Options {
    Options { years: 4, map: Arc::new(serde_json::from_value(map).unwrap()), ..Options::default() }
}

#[test]
fn a_broken_map_is_refused_by_name() {
    let table = [
        ("/regions/0/adj", json!(["RAV", "VAL"]), "is asymmetric: NAP borders RHO, but RHO does not border NAP"),
        ("/regions/0/adj/0", json!("ROM"), "says that RHO borders \"ROM\", which is not the id of a region"),
        ("/regions/0/adj/0", json!("RHO"), "says that RHO borders itself"),
        ("/regions/0/adj/1", json!("RAV"), "lists RAV twice"),
        ("/regions/0/home", json!("Pink"), "makes RHO a home of \"Pink\", which is not a power"),
        ("/regions/0/centre", json!(false), "makes RHO a home of Red, but not a centre"),
        ("/regions/1/id", json!("rho"), "has two regions called \"rho\""),
        ("/regions/1/name", json!("R H O"), "has two regions called"),
        ("/regions/1/name", json!("a\nb"), "has the id or name \"a\\nb\""),
        ("/regions", json!([]), "lacks homes for Red, Blue, Green, Yellow, Violet"),
        ("/regions", grid(2, 4)["regions"].take(), "lacks homes for Violet;"),
        ("/regions", grid(13, 5)["regions"].take(), "has 65 regions; the limit is 64"),
    ];
    for (pointer, value, expected) in table {
        let mut map = json!(Map::ring());
        *map.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Map>(map).unwrap_err().to_string();
        assert!(error.starts_with(&format!("map \"The Ring\" {expected}")), "{error}");
    }
}

#[test]
fn house_players_finish_games_on_other_maps() {
    let mut islands = grid(1, 5);
    islands["regions"].as_array_mut().unwrap().iter_mut().for_each(|region| region["adj"] = json!([]));
    let names: Vec<_> = house::names().collect();
    for map in [grid(8, 8), grid(1, 5), islands] {
        for &table in names.array_windows() {
            let replay = tables::play(table, &on(map.clone()), 1);
            assert!(tiltyard_game::play_back::<tiltyard_diplomacy::Diplomacy>(&replay, |_| ()).is_ok());
        }
    }
    assert_eq!((on(grid(8, 8)).map.win_centres(), on(grid(1, 5)).map.win_centres()), (17, 3));
}

#[test]
fn layouts_keep_regions_apart_and_borders_uncrossed() {
    for (options, least_gap) in [
        (Options::default(), 0.2),
        (on(json!(Map::named("wheel").unwrap())), 0.16),
        (on(grid(8, 8)), 0.08),
        (on(grid(3, 5)), 0.15),
    ] {
        let scene = json!(properties::start(&options).game().scene());
        let regions = scene["map"]["regions"].as_array().unwrap();
        let point = |region: &Json| (region["x"].as_f64().unwrap(), region["y"].as_f64().unwrap());
        let mut borders = Vec::new();
        for (index, region) in regions.iter().enumerate() {
            let (x, y) = point(region);
            assert!((0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y));
            for other in &regions[..index] {
                assert!((x - point(other).0).hypot(y - point(other).1) >= least_gap, "{region} {other}");
                borders
                    .extend(region["adj"].as_array().unwrap().contains(&other["id"]).then(|| [(x, y), point(other)]));
            }
        }
        let side = |[a, b]: [(f64, f64); 2], c: (f64, f64)| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
        let parts = |line, [c, d]: [(f64, f64); 2]| side(line, c) * side(line, d) < -1e-12;
        assert!(!borders.iter().any(|&a| borders.iter().any(|&b| parts(a, b) && parts(b, a))));
    }
}

#[test]
fn the_wheel_is_the_same_from_every_side() {
    let wheel = Map::named("wheel").unwrap();
    let regions: Vec<_> = wheel.regions().iter().collect();
    // Ten homes, ten inner regions and the hub, each ring in order.
    let turned = |region| match regions.iter().position(|&known| known == region).unwrap() {
        20 => region,
        index => regions[index / 10 * 10 + (index + 2) % 10],
    };
    for &region in &regions {
        assert_eq!(wheel.adjacent(turned(region)), wheel.adjacent(region).iter().map(turned).collect());
        assert_eq!(wheel.centres().contains(turned(region)), wheel.centres().contains(region));
    }
}
