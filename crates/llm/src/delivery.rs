//! Sends a reply at its turn's pace: at once, slowly, held, or cut short.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use tokio::time::sleep;

use crate::http::{Error, Page, Response};
use crate::log::Ticket;
use crate::script::{Pacing, Stop};

enum Step {
    Send(Bytes),
    Wait(Duration),
    Stop(Stop),
}

pub(crate) async fn deliver(mut page: Page, pacing: Pacing, ticket: Ticket) -> Response {
    let (mut pace, mut stop) = (pacing.pace, pacing.stop.map(|(stop, _)| stop));
    if !page.is_stream {
        if let Some(pace) = pace.take() {
            sleep(pace.saturating_mul(page.pieces.try_into().unwrap_or(u32::MAX))).await;
        }
        if stop.take_if(|stop| *stop == Stop::Hold).is_some() {
            ticket.hold().await;
        }
        page.stop_at = Some(page.body.len() / 2);
    }
    if pace.is_none() && stop.is_none() {
        ticket.sent(true);
        return page.respond();
    }
    let steps = steps(&mut page, pace, stop);
    let frames = stream::unfold((steps, Some(ticket)), |(mut steps, mut ticket)| async {
        let frame = next(&mut steps, &mut ticket).await?;
        Some((frame.map(Frame::data), (steps, ticket)))
    });
    page.respond_with(StreamBody::new(frames).boxed_unsync())
}

fn steps(page: &mut Page, pace: Option<Duration>, stop: Option<Stop>) -> VecDeque<Step> {
    let halfway = page.beats.get(page.beats.len().saturating_sub(1) / 2);
    let stop_at = page.stop_at.or(halfway.copied()).unwrap_or(0);
    let waits = page
        .beats
        .iter()
        .filter_map(|&at| Some((at, Step::Wait(pace?))));
    let stops = stop.map(|stop| (stop_at, Step::Stop(stop)));
    let mut pauses: Vec<_> = waits.chain(stops).collect();
    pauses.sort_by_key(|(at, _)| *at);
    let body = Bytes::from(std::mem::take(&mut page.body));
    let (mut steps, mut sent) = (VecDeque::new(), 0);
    for (at, pause) in pauses {
        steps.extend([Step::Send(body.slice(sent..at)), pause]);
        sent = at;
    }
    steps.push_back(Step::Send(body.slice(sent..)));
    steps
}

async fn next(
    steps: &mut VecDeque<Step>,
    ticket: &mut Option<Ticket>,
) -> Option<Result<Bytes, Error>> {
    loop {
        match steps.pop_front()? {
            Step::Send(bytes) => {
                if steps.is_empty() {
                    ticket.take()?.sent(true);
                }
                return Some(Ok(bytes));
            }
            Step::Wait(pace) => sleep(pace).await,
            Step::Stop(Stop::Hold) => ticket.as_ref()?.hold().await,
            Step::Stop(Stop::Cut) => {
                ticket.take()?.sent(false);
                // The server flushes only while the body waits, and an error closes the connection at once.
                tokio::task::yield_now().await;
                return Some(Err("cut as scripted".into()));
            }
        }
    }
}
