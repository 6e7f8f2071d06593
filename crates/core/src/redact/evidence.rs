//! Redaction of evidence, field by field like that of events.

use super::Redactor;
use crate::evidence::{Cause, Complaint, Diagnosis, Evidence, Log, ModelCall, Page, Request};

impl Redactor {
    pub(super) fn evidence(&self, evidence: &mut Evidence) {
        let Evidence {
            cause,
            pages,
            requests,
            console,
            logs,
            model_calls,
            diagnoses,
            trouble,
            trace: _,
            videos: _,
        } = evidence;
        let mut texts: Vec<&mut String> = trouble.iter_mut().collect();
        if let Some(Cause {
            suspect: _,
            reason,
            clues,
        }) = cause
        {
            texts.extend(clues.iter_mut().chain([reason]));
        }
        for Page {
            actor: _,
            screenshot: _,
            url,
            title,
            html,
            outline,
        } in pages
        {
            texts.extend([url, title].into_iter().chain(html).chain(outline));
        }
        for Request {
            at: _,
            elapsed: _,
            sender: _,
            status: _,
            is_stubbed: _,
            method,
            url,
            error,
            code,
            body,
        } in requests
        {
            texts.extend(
                [method, url]
                    .into_iter()
                    .chain(error)
                    .chain(code)
                    .chain(body),
            );
        }
        for Complaint {
            at: _,
            level: _,
            text,
            source,
        } in console
        {
            texts.extend(source.iter_mut().chain([text]));
        }
        for Log { service: _, lines } in logs {
            texts.extend(lines.iter_mut().map(|line| &mut line.text));
        }
        for ModelCall {
            at: _,
            failed: _,
            summary,
        } in model_calls
        {
            texts.push(summary);
        }
        for Diagnosis { title, output } in diagnoses {
            texts.extend([title, output]);
        }
        texts.into_iter().for_each(|text| self.string(text));
    }
}
