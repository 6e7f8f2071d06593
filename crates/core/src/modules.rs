//! JavaScript that is written as ES modules, and runs with no build step.

/// Puts the modules in one scope. They import by name, on one line, and no two declare the same name.
pub fn join(modules: &[&str]) -> String {
    let code: Vec<_> = (modules.iter().flat_map(|module| module.lines()))
        .map(str::trim_start)
        .filter(|line| !line.starts_with("import ") && !line.starts_with("//"))
        .map(|line| line.strip_prefix("export ").unwrap_or(line))
        .collect();
    // In a block, a second function of one name is an error. At the top of a function it would replace the first.
    format!("(() => {{'use strict'; {{\n{}\n}}}})()", code.join("\n"))
}
