mod coverage;
mod fits;
mod seats;
mod sequential;
mod world;
