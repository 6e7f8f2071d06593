//! Selectors that hold on to a page's styling or structure.

use super::Fact;
use crate::outline::call::{Call, path};
use crate::outline::syntax::Node;
use crate::outline::{Meaning, Outline, Span};
use crate::text::pattern;

pattern!(
    /// The methods of a page or a frame that take a selector first.
    ACTION,
    r"(?x)^(?: (?:dbl)?click|fill|type|press|(?:un)?check|hover|focus|tap|select_?[oO]ption|set_?[iI]nput_?[fF]iles
      |text_?[cC]ontent|inner_?(?:[tT]ext|HTML|html)|input_?[vV]alue|get_?[aA]ttribute|is_?[A-Za-z]+ )$"
);
pattern!(
    /// What only looks like a class: text, a quoted or bracketed value, and a placeholder.
    LITERAL_TEXT,
    r#"(?x) (?:^|>>\s*)(?:text|role|id|data-test\w*|data-test-id|internal:\w+)=.*?(?:>>|$) | "[^"]*" | '[^']*' | \\. | \$?\{[^}]*\}
      | :(?:has-text|text|text-is|text-matches|contains)\([^)]*\) | =[^\]\[]*\]"#
);
pattern!(
    PRIVATE,
    r"\.-?[\p{L}_][\w-]*|[\[@(]@?class(?-u:\b)|:nth-(?:last-)?(?:child|of-type)|/[\w*]+\[\d+\]|(?:>\s*|/)(?:div|span)\s*[>/]"
);

pub(super) fn read(call: &Call, outline: &Outline) -> Option<(Span, Fact)> {
    let (index, is_dom) = match call.path.as_slice() {
        [
            ..,
            "locator" | "frameLocator" | "frame_locator" | "waitForSelector" | "wait_for_selector",
        ]
        | [.., "query_selector" | "query_selector_all"]
        | [_, .., "$" | "$$" | "$eval" | "$$eval"]
        | ["cy", .., "get" | "find" | "closest"]
        | ["By", "css" | "xpath" | "className"] => (0, false),
        [.., "page" | "frame", action] if ACTION.is_match(action) => (0, false),
        [.., "find_element" | "find_elements"] => (1, false),
        [
            ..,
            "querySelector" | "querySelectorAll" | "closest" | "getElementsByClassName",
        ] => (0, true),
        _ => return None,
    };
    let argument = *call.arguments.get(index)?;
    let selector = argument.quoted().or_else(|| constant(argument, outline))?;
    let by = if index == 1 {
        *path(call.arguments[0]).last()?
    } else {
        call.name()
    };
    let private_part = match by {
        "CLASS_NAME" | "className" | "getElementsByClassName" => format!(".{selector}"),
        "ID" | "NAME" | "LINK_TEXT" | "PARTIAL_LINK_TEXT" => return None,
        _ => private_part(selector)?,
    };
    Some((
        argument.span(),
        Fact::Selector {
            private_part,
            is_dom,
        },
    ))
}

/// The string that a name was given further up.
fn constant<'a>(name: Node, outline: &'a Outline) -> Option<&'a str> {
    let local = outline.names.latest_in(&name.scope().span(), name.text());
    let definition = local.or_else(|| outline.names.early(name.text()).next())?;
    let text = outline.text(&definition.span);
    (definition.meaning == Meaning::Literal).then(|| text.get(1..text.len() - 1))?
}

/// The first class name, or position among siblings, in a CSS selector or an XPath.
pub(in crate::outline) fn private_part(selector: &str) -> Option<String> {
    let bare = LITERAL_TEXT.replace_all(selector, " ");
    let part = PRIVATE.find(&bare)?.as_str();
    Some(
        if part.ends_with("class") && !part.starts_with('.') {
            "class"
        } else {
            part
        }
        .into(),
    )
}
