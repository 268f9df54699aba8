mod differential;
mod playouts;
mod second_rules;
mod setup;
