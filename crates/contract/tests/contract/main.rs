//! The contract as its callers see it: a document and a call in, violations out.

mod bodies;
mod call;
mod documents;
mod explanations;
mod parameters;
mod replies;
mod routes;
mod schemas;
mod stubs;
