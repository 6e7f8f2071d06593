//! gherkin
