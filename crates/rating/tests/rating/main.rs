mod coverage;
mod fits;
mod ratios;
mod samples;
mod seats;
mod sequential;
mod world;
