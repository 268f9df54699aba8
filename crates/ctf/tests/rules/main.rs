mod differential;
mod playouts;
mod setup;
