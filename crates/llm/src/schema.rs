//! JSON Schemas: the app's own, and those that turns set for results.

use jsonschema::Validator;
use serde_json::Value;

use crate::script::leaves;

const FAULTS_SHOWN: usize = 5;

#[derive(Debug)]
pub(crate) struct Schema {
    written: Value,
    validator: Validator,
}

impl Schema {
    /// Nothing is ever fetched: a `$ref` to another document is an error.
    pub(crate) fn compile(written: &Value) -> Result<Self, String> {
        let validator = jsonschema::validator_for(written).map_err(|error| error.to_string())?;
        let written = written.clone();
        Ok(Self { written, validator })
    }

    pub(crate) fn admits(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// The values of all its enums.
    pub(crate) fn choices(&self) -> Vec<Value> {
        let all = leaves(&self.written).into_iter();
        let choices = all.filter(|(pointer, _)| pointer.rsplit('/').nth(1) == Some("enum"));
        choices.map(|(_, value)| value.clone()).collect()
    }

    /// The JSON pointers of the parts that break the schema.
    pub(crate) fn faulty_parts(&self, value: &Value) -> Vec<String> {
        let errors = self.validator.iter_errors(value);
        errors
            .map(|error| error.instance_path().to_string())
            .collect()
    }

    /// What is wrong, without quoting the value, which may hold what a user typed.
    pub(crate) fn faults(&self, value: &Value) -> Vec<String> {
        let errors = self.validator.iter_errors(value).take(FAULTS_SHOWN);
        errors
            .map(|error| match error.instance_path().to_string().as_str() {
                "" => error.masked().to_string(),
                path => format!("at {path}: {}", error.masked()),
            })
            .collect()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}
