//! One of the project's files, as Node can load it.

use std::path::Path;

use greenroom_core::{Diagnostic, Source};
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program, StringLiteral};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};
use url::Url;

/// TypeScript that is meant to be compiled to CommonJS uses these beside `import`.
const COMMONJS_NAMES: [&str; 3] = ["__dirname", "__filename", "require"];

#[derive(Default)]
pub(crate) struct Transpiled {
    /// `None` if Node can take the file as it is.
    pub code: Option<String>,
    pub is_esm: bool,
    /// What it imports or requires when it runs, so not what it wants only types from.
    pub specifiers: Vec<String>,
}

/// A file with `import` or `export` is an ES module, whatever its package says.
pub(crate) fn transpile(path: &Path, source: &Source) -> Result<Transpiled, Diagnostic> {
    if path.extension().is_some_and(|ending| ending == "json") {
        return Ok(json(source));
    }
    let Ok(kind) = SourceType::from_path(path) else {
        return Ok(Transpiled::default());
    };
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        build_module_record: true,
        ..ParseOptions::default()
    };
    let parser = Parser::new(&allocator, &source.text, kind).with_options(options);
    let mut parsed = parser.parse();
    refuse_any(&parsed.diagnostics, source)?;
    let is_esm = parsed
        .module_record
        .is_some_and(|record| record.has_module_syntax)
        || path.extension().is_some_and(|ending| ending == "mts");

    let mut code = is_esm.then(|| source.text.clone());
    if kind.is_typescript() {
        code = Some(strip_types(&allocator, &mut parsed.program, path, source)?);
    }
    let semantic = SemanticBuilder::new()
        .with_build_nodes(true)
        .build(&parsed.program)
        .semantic;
    let globals = semantic.scoping().root_unresolved_references();
    let used = COMMONJS_NAMES.iter().copied();
    let used: Vec<_> = used.filter(|name| globals.contains_key(*name)).collect();
    if let Some(code) = code.as_mut().filter(|_| is_esm && !used.is_empty()) {
        // Imports are hoisted, and at the end this moves no line.
        *code += &format!(
            "\nimport {{ {} }} from 'greenroom:commonjs';",
            used.join(", ")
        );
    }
    Ok(Transpiled {
        code,
        is_esm,
        specifiers: specifiers(&semantic),
    })
}

/// For `import`. `require` reads the file itself.
fn json(source: &Source) -> Transpiled {
    let text = serde_json::Value::from(source.text.as_str());
    Transpiled {
        code: Some(format!("export default JSON.parse({text});")),
        is_esm: true,
        specifiers: Vec::new(),
    }
}

/// Gives JavaScript with its source map.
fn strip_types<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    path: &Path,
    source: &Source,
) -> Result<String, Diagnostic> {
    let built = SemanticBuilder::new().with_enum_eval(true).build(program);
    refuse_any(&built.diagnostics, source)?;
    let scoping = built.semantic.into_scoping();
    let transformer = Transformer::new(allocator, path, &TransformOptions::default());
    refuse_any(
        &transformer.build_with_scoping(scoping, program).diagnostics,
        source,
    )?;
    let options = CodegenOptions {
        source_map_path: Url::from_file_path(path)
            .ok()
            .map(|url| url.as_str().into()),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(program);
    let map = generated.map.map(|map| map.to_data_url());
    let map = map.map(|url| format!("//# sourceMappingURL={url}"));
    Ok(generated.code + &map.unwrap_or_default())
}

fn specifiers(semantic: &Semantic) -> Vec<String> {
    let text = |literal: &StringLiteral| literal.value.as_str().map(String::from);
    let literal = |expression: &Expression| match expression {
        Expression::StringLiteral(literal) => text(literal),
        _ => None,
    };
    let all = semantic.nodes().iter().map(|node| match node.kind() {
        AstKind::ImportDeclaration(it) => text(&it.source),
        AstKind::ExportAllDeclaration(it) => text(&it.source),
        AstKind::ExportFromDeclaration(it) => text(&it.source),
        AstKind::ImportExpression(it) => literal(&it.source),
        AstKind::CallExpression(it) if it.callee.is_specific_id("require") => {
            literal(it.arguments.first()?.as_expression()?)
        }
        _ => None,
    });
    all.flatten().collect()
}

fn refuse_any(errors: &[OxcDiagnostic], source: &Source) -> Result<(), Diagnostic> {
    let Some(error) = errors.first() else {
        return Ok(());
    };
    let span = error.labels.first().map(|label| label.span());
    let span = span.map_or(0..0, |span| span.start as usize..span.end as usize);
    Err(Diagnostic::new(format!("syntax error: {}", error.message))
        .at(source.place(span))
        .notes(error.help.as_ref().map(ToString::to_string)))
}
