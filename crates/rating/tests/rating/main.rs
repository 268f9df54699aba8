mod coverage;
mod fits;
mod ratios;
mod seats;
mod sequential;
mod world;
