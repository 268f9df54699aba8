mod coverage;
mod fits;
mod sequential;
mod world;
