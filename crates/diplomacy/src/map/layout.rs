//! Where to draw each region, worked out from the borders alone.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::{Map, UNREACHABLE};
use crate::power::Power;
use crate::region::{Region, RegionSet};

/// `[x, y]`, with y pointing down.
type Point = [f64; 2];

const OUTER_RADIUS: f64 = 0.5;
const INNER_RADIUS: f64 = 0.27;
const SPRING_ROUNDS: usize = 300;

/// A position in the unit square for each region, in map order.
pub(crate) fn layout(map: &Map) -> Vec<Point> {
    let points = two_rings(map).unwrap_or_else(|| fit(level(springs(map))));
    points.into_iter().map(|point| point.map(|axis| ((axis + 0.5) * 1000.0).round() / 1000.0)).collect()
}

/// Two circles, for a map whose homes form one loop and whose other regions form another, around at most
/// one hub.
fn two_rings(map: &Map) -> Option<Vec<Point>> {
    let outer = cycle(map, map.homes().all())?;
    let inside = map.regions() - map.homes().all();
    let hubs = inside - map.around(map.homes().all());
    let mut inner = cycle(map, inside).or_else(|| cycle(map, inside - hubs).filter(|_| hubs.len() == 1))?;
    let mut points = vec![[0.0; 2]; map.regions().len()];

    let first_power = map.homes().of(Power::Red);
    let upright = turn_towards(&outer, |region| if first_power.contains(region) { [0.0, -1.0] } else { [0.0; 2] });
    place(&mut points, &outer, OUTER_RADIUS, upright.1.atan2(upright.0));

    let outward = |region: Region| sum((map.adjacent(region) & map.homes().all()).iter().map(|r| points[r.index()]));
    let clockwise = turn_towards(&inner, outward);
    inner.reverse();
    let mut best = turn_towards(&inner, outward);
    if clockwise.0.hypot(clockwise.1) >= best.0.hypot(best.1) {
        inner.reverse();
        best = clockwise;
    }
    place(&mut points, &inner, INNER_RADIUS, best.1.atan2(best.0));
    Some(points)
}

/// `regions` in the order of their loop, if their borders with one another form exactly one.
fn cycle(map: &Map, regions: RegionSet) -> Option<Vec<Region>> {
    if regions.iter().any(|region| (map.adjacent(region) & regions).len() != 2) {
        return None;
    }
    let (mut order, mut left, mut next) = (Vec::new(), regions, regions.first());
    while let Some(region) = next {
        order.push(region);
        left.remove(region);
        next = (map.adjacent(region) & left).first();
    }
    (left.is_empty() && !order.is_empty()).then_some(order)
}

/// The turn that best lines up an evenly spaced ring with each region's `pull`, as a vector: its angle is the turn,
/// and its length says how well they line up.
fn turn_towards(ring: &[Region], pull: impl Fn(Region) -> Point) -> (f64, f64) {
    let [x, y] = sum(ring.iter().enumerate().map(|(place, &region)| {
        let ([x, y], (sin, cos)) = (pull(region), (TAU * place as f64 / ring.len() as f64).sin_cos());
        [x * cos + y * sin, y * cos - x * sin]
    }));
    (x, y)
}

fn place(points: &mut [Point], ring: &[Region], radius: f64, turn: f64) {
    for (place, region) in ring.iter().enumerate() {
        let (sin, cos) = (turn + TAU * place as f64 / ring.len() as f64).sin_cos();
        points[region.index()] = [radius * cos, radius * sin];
    }
}

/// Stress majorisation: moves regions until their distances on the page match their distances in moves. It starts
/// from several arrangements, since one alone may settle with a twist in it.
fn springs(map: &Map) -> Vec<Point> {
    let count = map.regions().len();
    let moves = |a: usize, b: usize| map.distances[a][Region::new(b)];
    let pairs = || (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let widest = pairs().map(|(a, b)| moves(a, b)).filter(|&moves| moves != UNREACHABLE).max().unwrap_or(1);
    let wanted = |a, b| f64::from(moves(a, b).min(widest + 1));
    let stress = |points: &Vec<Point>| -> f64 {
        pairs().map(|(a, b)| (gap(points[a], points[b]) / wanted(a, b) - 1.0).powi(2)).sum()
    };
    let settled = [TAU / count as f64, 1.0, 2.4, 4.1].map(|stride| {
        let on_circle = |index| (stride * index as f64 - FRAC_PI_2).sin_cos();
        relax((0..count).map(on_circle).map(|(sin, cos)| [cos, sin]).collect(), wanted)
    });
    settled.into_iter().min_by(|a, b| stress(a).total_cmp(&stress(b))).unwrap_or_default()
}

fn relax(mut points: Vec<Point>, wanted: impl Fn(usize, usize) -> f64) -> Vec<Point> {
    for _ in 0..SPRING_ROUNDS {
        for a in 0..points.len() {
            let (mut target, mut total) = ([0.0; 2], 0.0);
            for b in (0..points.len()).filter(|&b| b != a) {
                let weight = wanted(a, b).powi(-2);
                let stretch = wanted(a, b) / gap(points[a], points[b]).max(1e-9);
                for axis in 0..2 {
                    target[axis] += weight * (points[b][axis] + stretch * (points[a][axis] - points[b][axis]));
                }
                total += weight;
            }
            points[a] = target.map(|axis| axis / total);
        }
    }
    points
}

/// Turns the points so that their longest axis lies flat.
fn level(points: Vec<Point>) -> Vec<Point> {
    let mean = sum(points.iter().copied()).map(|axis| axis / points.len() as f64);
    let offsets = || points.iter().map(|[x, y]| [x - mean[0], y - mean[1]]);
    let [across, skew] = sum(offsets().map(|[x, y]| [x * x - y * y, 2.0 * x * y]));
    let (sin, cos) = (skew.atan2(across) / 2.0).sin_cos();
    offsets().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect()
}

/// Centres the points on the origin and scales them to a width or height of one.
fn fit(points: Vec<Point>) -> Vec<Point> {
    let bounds = |axis: usize| {
        points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point[axis]), high.max(point[axis])))
    };
    let ((left, right), (top, bottom)) = (bounds(0), bounds(1));
    let size = (right - left).max(bottom - top).max(1e-9);
    points.iter().map(|[x, y]| [(x - (left + right) / 2.0) / size, (y - (top + bottom) / 2.0) / size]).collect()
}

fn gap(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn sum(points: impl Iterator<Item = Point>) -> Point {
    points.fold([0.0; 2], |total, point| [total[0] + point[0], total[1] + point[1]])
}
