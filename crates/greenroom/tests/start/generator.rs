//! Makes a JSON Schema from the source of serde's types, with each field's comment as its description.
//!
//! A derive would need each `Spanned` field's type written twice, since neither that type nor the trait is ours.
//! Whatever this does not understand is a panic, so nothing is left out in silence.

use std::collections::HashMap;

use greenroom_testkit::repository;
use serde_json::{Map, Value, json};
use syn::parse::ParseStream;
use syn::{
    Attribute, Field, Fields, FieldsNamed, GenericArgument, Item, ItemEnum, ItemMacro, Type,
};

pub(crate) struct Generator {
    types: HashMap<String, Item>,
    definitions: Map<String, Value>,
}

impl Generator {
    /// `sources` are files and folders under crates/.
    pub(crate) fn schema(title: &str, root: &str, sources: &[&str]) -> Value {
        let mut generator = Self {
            types: HashMap::new(),
            definitions: Map::new(),
        };
        for source in sources {
            let path = repository().join("crates").join(source);
            let files = match path.read_dir() {
                Ok(folder) => folder.map(|entry| entry.unwrap().path()).collect(),
                Err(_) => vec![path],
            };
            for file in files.iter().filter(|file| file.is_file()) {
                let text = std::fs::read_to_string(file).unwrap();
                generator.learn(source, syn::parse_file(&text).unwrap().items);
            }
        }
        let mut schema =
            json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
        for (key, value) in generator.declared(root).as_object().unwrap() {
            schema[key] = value.clone();
        }
        generator.definitions.sort_keys();
        schema["definitions"] = generator.definitions.into();
        schema
    }

    fn learn(&mut self, source: &str, items: Vec<Item>) {
        for item in items {
            let item = match item {
                Item::Macro(call) if call.mac.path.is_ident("running_options") => {
                    self.profile(&call)
                }
                Item::Macro(rules)
                    if rules
                        .ident
                        .as_ref()
                        .is_some_and(|it| it == "running_options") =>
                {
                    self.types
                        .insert("running_options".into(), Item::Macro(rules));
                    continue;
                }
                item => item,
            };
            let name = match &item {
                Item::Struct(it) if it.ident == "Config" && source.starts_with("llm") => {
                    "Llm".into()
                }
                Item::Struct(it) if it.attrs.iter().any(derives_deserialize) => {
                    it.ident.to_string()
                }
                Item::Enum(it) => it.ident.to_string(),
                Item::Type(it) => it.ident.to_string(),
                _ => continue,
            };
            self.types.insert(name, item);
        }
    }

    /// What `running_options!` makes: the keys that the macro itself has, and those that it is given.
    fn profile(&self, call: &ItemMacro) -> Item {
        let Item::Macro(rules) = &self.types["running_options"] else {
            unreachable!()
        };
        let rules = rules.mac.tokens.to_string();
        let own = rules
            .split_once("struct Profile {")
            .unwrap()
            .1
            .split_once('$')
            .unwrap()
            .0;
        let given = &call.mac.tokens;
        syn::parse_str(&format!("#[derive(Deserialize)] #[serde(default, deny_unknown_fields)] struct Profile {{ {own} {given} }}")).unwrap()
    }

    fn of(&mut self, written: &Type) -> Value {
        let (name, inner) = parts(written);
        match (name.as_str(), &inner[..]) {
            ("Option" | "Spanned", [inner]) => self.of(inner),
            ("Parsed", _) | ("String" | "PathBuf", []) => json!({ "type": "string" }),
            ("bool", []) => json!({ "type": "boolean" }),
            ("u16" | "u32" | "u64" | "usize", []) => json!({ "type": "integer", "minimum": 0 }),
            ("NonZeroU16" | "NonZeroUsize", []) => json!({ "type": "integer", "minimum": 1 }),
            ("Value" | "Json", []) => json!({}),
            ("Vec", [item]) => json!({ "type": "array", "items": self.of(item) }),
            ("IndexMap" | "Map" | "BTreeMap", [_, value]) => {
                json!({ "type": "object", "additionalProperties": self.of(value) })
            }
            ("OneOrMany", [item]) => one_or_many(&self.of(item)),
            ("WrittenDuration" | "Written", []) => self.named("Duration"),
            _ => match self.types.get(&name).cloned() {
                Some(Item::Type(alias)) => self.of(&alias.ty),
                _ => self.named(&name),
            },
        }
    }

    fn named(&mut self, name: &str) -> Value {
        if !self.definitions.contains_key(name) {
            let schema = read_by_hand(name).unwrap_or_else(|| self.declared(name));
            self.definitions.insert(name.into(), schema);
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }

    fn declared(&mut self, name: &str) -> Value {
        match self.types.get(name).cloned() {
            Some(Item::Enum(it)) => self.choice(&it),
            Some(Item::Struct(it)) => match &it.fields {
                Fields::Named(fields) => self.table(fields, &serde(&it.attrs)),
                newtype => self.of(&newtype.iter().next().unwrap().ty),
            },
            _ => panic!("`{name}` is in none of the sources, and not in `read_by_hand`"),
        }
    }

    fn table(&mut self, fields: &FieldsNamed, options: &HashMap<String, String>) -> Value {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for Field {
            attrs, ident, ty, ..
        } in &fields.named
        {
            let own = serde(attrs);
            let key = own
                .get("rename")
                .cloned()
                .unwrap_or(ident.as_ref().unwrap().to_string());
            if !(options.contains_key("default")
                || own.contains_key("default")
                || parts(ty).0 == "Option")
            {
                required.push(key.clone());
            }
            let mut schema = self.of(ty);
            if let Some(comment) = comment(attrs) {
                // In this draft, what stands beside a `$ref` is ignored.
                if schema.get("$ref").is_some() {
                    schema = json!({ "allOf": [schema] });
                }
                schema["description"] = comment.into();
            }
            properties.insert(key, schema);
        }
        let is_open = !options.contains_key("deny_unknown_fields");
        let mut table =
            json!({ "type": "object", "properties": properties, "additionalProperties": is_open });
        if !required.is_empty() {
            table["required"] = required.into();
        }
        table
    }

    fn choice(&mut self, choice: &ItemEnum) -> Value {
        let options = serde(&choice.attrs);
        if options.contains_key("untagged") {
            let fields = choice.variants.iter().flat_map(|variant| &variant.fields);
            return json!({ "anyOf": fields.map(|field| self.of(&field.ty)).collect::<Vec<_>>() });
        }
        let words = choice.variants.iter().map(|variant| {
            serde(&variant.attrs).remove("rename").unwrap_or_else(|| {
                assert_eq!(options["rename_all"], "lowercase");
                variant.ident.to_string().to_lowercase()
            })
        });
        json!({ "enum": words.collect::<Vec<_>>() })
    }
}

/// The types that implement `Deserialize` themselves.
fn read_by_hand(name: &str) -> Option<Value> {
    let text = json!({ "type": "string" });
    Some(match name {
        "Template" => json!({ "type": ["string", "integer", "boolean"] }),
        "Duration" => {
            json!({ "type": "string", "pattern": r"^\s*[0-9].*[a-zA-Z]\s*$", "examples": ["500ms", "15s", "2m"] })
        }
        "Statuses" => one_or_many(&json!({ "type": "integer", "minimum": 100, "maximum": 599 })),
        "Recording" => {
            json!({ "enum": [true, false, "always", "on-failure", "on-retry", "never"] })
        }
        "Point" => json!({ "anyOf": [text, { "const": true }] }),
        "Matcher" => json!({ "anyOf": [text, {
            "type": "object",
            "properties": { "contains": text, "regex": text },
            "additionalProperties": false,
            "minProperties": 1,
            "maxProperties": 1,
        }] }),
        _ => return None,
    })
}

fn one_or_many(item: &Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item, "minItems": 1 }] })
}

/// A type's name, and what is between its angle brackets.
fn parts(written: &Type) -> (String, Vec<Type>) {
    let Type::Path(path) = written else {
        panic!("a key's type must be a named one")
    };
    let (first, last) = (&path.path.segments[0], path.path.segments.last().unwrap());
    if first.ident == "greenroom_llm" && last.ident == "Config" {
        return ("Llm".into(), Vec::new());
    }
    let mut inner = Vec::new();
    if let syn::PathArguments::AngleBracketed(brackets) = &last.arguments {
        inner.extend(brackets.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(it) => Some(it.clone()),
            _ => None,
        }));
    }
    (last.ident.to_string(), inner)
}

fn derives_deserialize(attribute: &Attribute) -> bool {
    (attribute.meta.require_list())
        .is_ok_and(|list| list.tokens.to_string().contains("Deserialize"))
}

fn serde(attributes: &[Attribute]) -> HashMap<String, String> {
    const KNOWN: [&str; 6] = [
        "default",
        "deny_unknown_fields",
        "expecting",
        "rename",
        "rename_all",
        "untagged",
    ];
    let mut options = HashMap::new();
    for attribute in attributes.iter().filter(|it| it.path().is_ident("serde")) {
        let read = attribute.parse_nested_meta(|option| {
            let name = option.path.require_ident()?.to_string();
            assert!(
                KNOWN.contains(&name.as_str()),
                "#[serde({name})] is not understood"
            );
            let value = option
                .value()
                .and_then(|it: ParseStream| it.parse::<syn::LitStr>());
            options.insert(name, value.map(|it| it.value()).unwrap_or_default());
            Ok(())
        });
        read.unwrap();
    }
    options
}

fn comment(attributes: &[Attribute]) -> Option<String> {
    let lines = attributes.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(line),
                ..
            }) => Some(line.value().trim().to_owned()),
            _ => None,
        }
    });
    lines.reduce(|text, line| format!("{text} {line}"))
}
