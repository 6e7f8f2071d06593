//! The mock alone: `serve --port N`, in a folder whose greenroom.toml has `[llm]`.

use std::path::Path;

use greenroom_core::{Diagnostic, Source};
use greenroom_llm::{Config, Mock, Script, Settings};
use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    llm: Config,
}

#[tokio::main]
async fn main() {
    if let Err(errors) = serve().await {
        errors.iter().for_each(|error| eprintln!("{error}"));
        std::process::exit(2);
    }
}

async fn serve() -> Result<(), Vec<Diagnostic>> {
    let source = Source::read(Path::new("greenroom.toml"), "greenroom.toml")?;
    let file: File = greenroom_core::toml::parse(&source)?;
    let script = Script::load(Path::new("."), &file.llm, &source)?;
    let settings = Settings {
        port: std::env::args().nth(2).and_then(|port| port.parse().ok()),
        ..Settings::default()
    };
    let mock = Mock::start(&script, settings).await?;
    println!("{}", mock.url());
    std::future::pending().await
}
