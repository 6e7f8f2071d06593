//! `timing`: three cold runs and three warm ones, each a process of its own, against a baseline.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use clap::Args;
use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Source, Verdict, duration};
use greenroom_report::{Part, Sample, Timing};
use tokio::io::AsyncReadExt;

use super::{carry_out, complain, environment_is_wrong, hold, load, refuse, say, stop_the_stack};
use crate::plan::Purpose;
use crate::run::held::starter;
use crate::run::{Signals, block_on};
use crate::{RunOptions, Selection};

const RUNS: usize = 3;
const USUAL_BASELINE: &str = "greenroom-timing.json";

/// The names under which this command starts itself, to be a `test` and a `run`.
const COLD: &str = "greenroom-cold";
const WARM: &str = "greenroom-warm";

#[derive(Args)]
pub struct TimingArgs {
    /// The times to compare with, or to save [default: greenroom-timing.json, beside the config]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Make these times the baseline
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn timing(mut args: TimingArgs, invoked_in: &Path) -> Verdict {
    if starter::is_holder() {
        return super::up(&args.selection, &[], args.options, invoked_in);
    }
    for (name, purpose) in [(COLD, Purpose::Test), (WARM, Purpose::Run)] {
        if starter::is_called(name) {
            // A shard leaves its whole run among its results.
            args.selection.shard.get_or_insert_default();
            return carry_out("timing", purpose, &args.selection, args.options);
        }
    }
    compare(args, invoked_in).unwrap_or_else(|verdict| verdict)
}

/// An error has been reported.
fn compare(args: TimingArgs, invoked_in: &Path) -> Result<Verdict, Verdict> {
    let secrets = Secrets::default();
    let project =
        load(&args.selection, args.options, &secrets).map_err(|errors| refuse(errors, &secrets))?;
    let file = args
        .baseline
        .clone()
        .unwrap_or(project.root.join(USUAL_BASELINE));
    let shown = project.shown(&file);
    let is_first = args.save || (args.baseline.is_none() && !file.exists());
    let baseline = (!is_first)
        .then(|| Timing::read(&Source::read(&file, &shown)?))
        .transpose();
    let baseline = baseline.map_err(|error| refuse(error.into(), &secrets))?;

    let samples = |name| {
        (1..=RUNS)
            .map(|number| sample(name, number, invoked_in, &project.results))
            .collect::<Result<Vec<_>, _>>()
    };
    let cold = samples(COLD)?;
    let _tie = hold(invoked_in, true)?;
    let warm = samples(WARM);
    let stopped = stop_the_stack(|_| {});
    let timing = Timing::of(&cold, &warm?);

    say(&format!("{}\n", timing.table(baseline.as_ref())));
    let Some(baseline) = baseline else {
        std::fs::write(&file, timing.json()).map_err(|error| {
            environment_is_wrong(Diagnostic::new(format!("cannot write {shown}: {error}")))
        })?;
        say(&format!("Saved as the baseline, in {shown}."));
        return Ok(stopped);
    };
    let regressions = timing.regressions(&baseline);
    if regressions.is_empty() {
        say(&format!("No slower than {shown} allows."));
        return Ok(stopped);
    }
    regressions
        .into_iter()
        .for_each(|error| complain(error, &secrets.redactor()));
    Ok(stopped.max(Verdict::Failed))
}

/// A run that is not green has no time worth keeping. Its output is shown, and its verdict is the command's.
fn sample(name: &str, number: usize, invoked_in: &Path, results: &Path) -> Result<Sample, Verdict> {
    let began = Instant::now();
    let (verdict, output) = block_on(run(name, invoked_in)).map_err(environment_is_wrong)?;
    let elapsed = began.elapsed();
    if verdict != Verdict::Passed {
        _ = std::io::stdout().write_all(&output);
        return Err(verdict);
    }
    let kind = if name == COLD { "Cold" } else { "Warm" };
    say(&format!(
        "{kind} run {number} of {RUNS}: {}",
        duration::show(elapsed)
    ));
    Ok(Sample::of(
        &Part::read(results).map_err(environment_is_wrong)?.run,
        elapsed,
    ))
}

async fn run(name: &str, invoked_in: &Path) -> Result<(Verdict, Vec<u8>), Diagnostic> {
    let cannot = |error| Diagnostic::new(format!("cannot start a run: {error}"));
    let mut signals = Signals::listen()?;
    let mut child = starter::again(name, invoked_in)
        .and_then(|mut command| command.stdout(Stdio::piped()).spawn())
        .map_err(cannot)?;
    let (mut output, mut signalled) = (Vec::new(), Verdict::Passed);
    while let Some(stdout) = &mut child.stdout {
        tokio::select! {
            _ = stdout.read_to_end(&mut output) => break,
            signal = signals.next() => signalled = signal,
        }
        starter::terminate(&child);
    }
    let status = child.wait().await.map_err(cannot)?;
    let verdict = status
        .code()
        .and_then(Verdict::of_exit_code)
        .unwrap_or(Verdict::Environment);
    Ok((
        if signalled == Verdict::Passed {
            verdict
        } else {
            signalled
        },
        output,
    ))
}
