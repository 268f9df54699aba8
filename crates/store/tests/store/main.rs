mod games;
mod opening;
