//! The model mock, over real connections.

mod checks;
mod faults;
mod fuse;
mod misses;
mod rig;
mod sdks;
mod turns;
