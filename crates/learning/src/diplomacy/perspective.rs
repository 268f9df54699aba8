//! How one power numbers the regions, the powers and the orders.

use tiltyard_diplomacy::{Map, Order, Orders, PossibleOrder, Power, Region, RegionSet};

use super::symmetry::Rotation;

/// On a symmetric map, each power sees itself where Red is. On any other, the regions keep their order in the map.
#[derive(Debug)]
pub struct Perspective {
    /// Its own power comes first.
    pub powers: [Power; Power::COUNT],
    pub regions: Vec<Region>,
    /// For each of `regions`, the orders that an army there can be given. The first is to hold.
    pub orders: Vec<Vec<PossibleOrder>>,
    /// The inverse of `regions`.
    places: Vec<usize>,
}

impl Perspective {
    /// Each power's, by seat.
    pub fn all(map: &Map) -> [Self; Power::COUNT] {
        let regions: Vec<Region> = map.regions().iter().collect();
        let next_seat = Power::ALL.map(|power| Power::ALL[(power.seat() + 1) % Power::COUNT]);
        let turn = Rotation::of(map).unwrap_or(Rotation { regions: regions.clone(), powers: next_seat });
        let circle = |first: Power| std::iter::successors(Some(first), |power| Some(turn.powers[power.seat()]));
        Power::ALL.map(|power| {
            let turns = circle(Power::Red).take_while(|&passed| passed != power).count();
            let turned = |region: Region| (0..turns).fold(region, |at, _| turn.regions[at.index()]);
            let mut powers = circle(power);
            Self::new(map, std::array::from_fn(|_| powers.next().unwrap_or(power)), &regions, turned)
        })
    }

    fn new(map: &Map, powers: [Power; Power::COUNT], reds: &[Region], turned: impl Fn(Region) -> Region) -> Self {
        let turned_order = |order| match order {
            Order::Hold => Order::Hold,
            Order::Move { to } => Order::Move { to: turned(to) },
            Order::Support { target, to } => Order::Support { target: turned(target), to: to.map(&turned) },
        };
        let orders_of = |&red: &Region| {
            let counterpart = |order| PossibleOrder::new(map, turned(red), turned_order(order));
            PossibleOrder::all(map, red).map(|like| counterpart(like.order()).expect("a turn keeps borders")).collect()
        };
        let regions: Vec<Region> = reds.iter().map(|&red| turned(red)).collect();
        let mut places = vec![0; regions.len()];
        regions.iter().enumerate().for_each(|(place, region)| places[region.index()] = place);
        Self { powers, regions, orders: reds.iter().map(orders_of).collect(), places }
    }

    #[inline]
    pub(super) fn place(&self, region: Region) -> usize {
        self.places[region.index()]
    }

    /// The orders of the armies in `units`, from a choice for each region.
    pub(super) fn chosen(&self, units: RegionSet, choices: &[u16]) -> Orders {
        units.iter().map(|unit| self.place(unit)).map(|place| self.orders[place][usize::from(choices[place])]).collect()
    }

    /// The inverse of [`chosen`](Self::chosen). A support that is not listed can only be void, and so plays as a hold.
    pub(super) fn choices(&self, orders: &Orders) -> Vec<u16> {
        let choice = |(&unit, listed): (&Region, &Vec<PossibleOrder>)| {
            listed.iter().position(|possible| possible.order() == orders.get(unit)).unwrap_or_default() as u16
        };
        self.regions.iter().zip(&self.orders).map(choice).collect()
    }
}
