//! Whether each placeholder of the config will have a value, and what must run for that.

use greenroom_core::{Diagnostic, Template, Values};

use super::needs::Needs;
use super::planner::Planner;

impl<'p> Planner<'p> {
    /// Checks templates of the config that are filled in while the stack starts.
    pub(super) fn templates(
        &mut self,
        templates: impl IntoIterator<Item = &'p Template>,
    ) -> Needs<'p> {
        self.each_placeholder(templates, Self::stack_placeholder)
    }

    /// Checks those that are filled in later, and so may use what seeds give.
    pub(super) fn later_templates(
        &mut self,
        templates: impl IntoIterator<Item = &'p Template>,
    ) -> Needs<'p> {
        self.each_placeholder(templates, Self::placeholder)
    }

    pub(super) fn each_placeholder(
        &mut self,
        templates: impl IntoIterator<Item = &'p Template>,
        mut check: impl FnMut(&mut Self, &str, &mut Needs<'p>) -> Result<(), Diagnostic>,
    ) -> Needs<'p> {
        let mut needs = Needs::default();
        for template in templates {
            for name in template.names() {
                if let Err(error) = check(self, name, &mut needs) {
                    let place = self.place(template.span.clone());
                    self.refuse(error.at(place.narrowed_to(&format!("{{{{{name}}}}}"))));
                }
            }
        }
        needs
    }

    pub(super) fn placeholder(
        &mut self,
        name: &str,
        needs: &mut Needs<'p>,
    ) -> Result<(), Diagnostic> {
        let Some((seed, _)) = name
            .strip_prefix("seeds.")
            .and_then(|rest| rest.split_once('.'))
        else {
            return self.stack_placeholder(name, needs);
        };
        needs.seeds.insert(crate::config::named(
            "seed",
            &self.project.config.seeds,
            seed,
        )?);
        self.used.insert(name.to_owned());
        Ok(())
    }

    fn stack_placeholder(&mut self, name: &str, needs: &mut Needs<'p>) -> Result<(), Diagnostic> {
        if !self.provided.contains(name) && (self.requires_variables || !name.starts_with("env.")) {
            return Err(Values::unknown(name, &self.provided));
        }
        let behind = self.project.graph.behind(name);
        match name.starts_with("jobs.") {
            true => needs.nodes.extend(behind),
            false => needs.mentioned.extend(behind),
        }
        self.used.insert(name.to_owned());
        Ok(())
    }

    /// Whether this name, or the first part of it, is one that no step can give a value.
    pub(super) fn is_of_the_config(&self, name: &str) -> bool {
        let first = |name| str::split(name, '.').next();
        let mut given =
            (self.provided.iter().map(String::as_str)).chain(["env", "seeds", "unique"]);
        given.any(|given| first(given) == first(name))
    }
}
