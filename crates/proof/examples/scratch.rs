use clap::Parser;
use greenroom_proof::*;
#[derive(Parser)]
enum Cli {
    Review(ReviewArgs),
    Plan(PlanArgs),
}
fn main() -> std::process::ExitCode {
    let s = Surroundings::default();
    match Cli::parse() {
        Cli::Review(a) => review::run(a, &s),
        Cli::Plan(a) => plan::run(a, &s),
    }
    .exit_code()
    .into()
}
