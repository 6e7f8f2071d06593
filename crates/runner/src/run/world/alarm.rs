//! Failures that come from outside a scenario's steps, after which no step is worth waiting for.

use greenroom_core::Diagnostic;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub(in crate::run) struct Alarm(watch::Sender<Vec<Diagnostic>>);

impl Alarm {
    pub(in crate::run) fn raise(&self, error: Diagnostic) {
        self.0.send_modify(|errors| {
            if !errors.contains(&error) {
                errors.push(error);
            }
        });
    }

    pub(in crate::run) async fn first(self) -> Diagnostic {
        let mut errors = self.0.subscribe();
        // The sender is ours, so this ends only with an error in the list.
        _ = errors.wait_for(|errors| !errors.is_empty()).await;
        errors.borrow()[0].clone()
    }

    pub(in crate::run) fn all(&self) -> Vec<Diagnostic> {
        self.0.borrow().clone()
    }
}
