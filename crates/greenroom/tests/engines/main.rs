//! Firefox, WebKit and remote browsers, through the real binary. The table of phrases runs on them in `phrases/`.

mod ends;
mod grid;
mod local;
mod refusals;
mod remote;
mod safari;
mod site;
