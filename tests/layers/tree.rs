//! Reads the crate's files, and follows each path in them to the file that defines its item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

type Segments = Vec<String>;

/// The files by their module's path, such as `runtime::queue`. Tests are left out.
pub struct Tree(BTreeMap<String, File>);

#[derive(Default)]
struct File {
    /// What each `use` names, by the name that it brings into scope.
    aliases: BTreeMap<String, Segments>,
    /// The paths that it imports or spells out. A re-export is neither.
    paths: Vec<Segments>,
    public_types: Vec<String>,
}

impl Tree {
    pub fn of_this_crate() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let read = |file: PathBuf| {
            let stem = file.strip_prefix(&root).unwrap().with_extension("");
            let mut segments: Vec<_> = stem.iter().map(|part| part.to_str().unwrap()).collect();
            segments.retain(|part| !["mod", "lib"].contains(part));
            (!segments.contains(&"tests"))
                .then(|| (segments.join("::"), fs::read_to_string(&file).unwrap()))
        };
        Self::parse(sources(&root).into_iter().filter_map(read))
    }

    pub fn parse<S: AsRef<str>>(files: impl IntoIterator<Item = (S, S)>) -> Self {
        let parse = |(module, code): (S, S)| (module.as_ref().into(), File::parse(code.as_ref()));
        Self(files.into_iter().map(parse).collect())
    }

    pub fn has(&self, module: &str) -> bool {
        self.0.contains_key(module)
    }

    /// Each file, with each other file of which it uses an item.
    pub fn imports(&self) -> BTreeSet<(&str, &str)> {
        let paths =
            self.0.iter().flat_map(|(from, file)| file.paths.iter().map(move |it| (from, it)));
        let resolved = paths.map(|(from, path)| (from.as_str(), self.resolve(from, path)));
        let items = resolved.filter_map(|(from, (to, is_item))| is_item.then_some((from, to)));
        items.filter(|(from, to)| from != to).collect()
    }

    pub fn public_types(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|(module, file)| {
            file.public_types.iter().map(move |name| (module.as_str(), name.as_str()))
        })
    }

    /// The module in which `path` ends, and whether it names an item there or the module itself.
    /// Another crate's item counts as one of the module that names it.
    fn resolve(&self, module: &str, path: &[String]) -> (&str, bool) {
        let (module, file) = self.0.get_key_value(module).unwrap();
        let Some((head, rest)) = path.split_first() else { return (module, false) };
        let child = if module.is_empty() { head.clone() } else { format!("{module}::{head}") };
        match (head.as_str(), file.aliases.get(head)) {
            ("crate", _) => self.resolve("", rest),
            ("self", _) => self.resolve(module, rest),
            ("super", _) => self.resolve(module.rsplit_once("::").map_or("", |it| it.0), rest),
            // A function may be re-exported under the name of its module.
            (_, alias) if self.has(&child) && (alias.is_none() || !rest.is_empty()) => {
                self.resolve(&child, rest)
            }
            (_, Some(alias)) if alias[0] != *head || self.has(&child) => {
                self.resolve(module, &[alias.as_slice(), rest].concat())
            }
            _ => (module, true),
        }
    }
}

impl File {
    fn parse(code: &str) -> Self {
        let mut file = Self::default();
        for item in syn::parse_file(code).unwrap().items {
            let tokens = item.to_token_stream();
            if tokens.to_string().starts_with("# [cfg (test)]") {
                continue;
            }
            if let Item::Use(import) = &item {
                file.import(&import.tree, Vec::new(), !is_public(&import.vis));
                continue;
            }
            file.public_types.extend(public_type(&item));
            file.spell_out(tokens);
        }
        file
    }

    fn import(&mut self, tree: &UseTree, mut path: Segments, is_used_here: bool) {
        let (name, alias) = match tree {
            UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.import(&it.tree, path, is_used_here);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.import(it, path.clone(), is_used_here));
            }
            UseTree::Name(it) => (it.ident.to_string(), None),
            UseTree::Rename(it) => (it.ident.to_string(), Some(it.rename.to_string())),
            UseTree::Glob(_) => ("*".into(), None),
        };
        path.extend((name != "self").then_some(name));
        self.paths.extend(is_used_here.then(|| path.clone()));
        self.aliases.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
    }

    /// Finds the paths in tokens, so that those inside macros count too. A lone lowercase name is
    /// taken for a variable unless it is called.
    fn spell_out(&mut self, tokens: TokenStream) {
        let (mut path, mut colons, mut is_member) = (Segments::new(), 0, false);
        for token in tokens.into_iter().map(Some).chain([None]) {
            match &token {
                Some(TokenTree::Punct(it)) if it.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                Some(TokenTree::Ident(name)) if colons == 2 => path.push(name.to_string()),
                _ => {
                    let is_called = colons == 0 && matches!(token, Some(TokenTree::Group(_)));
                    let is_type = path.first().is_some_and(|it| it.starts_with(char::is_uppercase));
                    if !is_member && (path.len() > 1 || is_type || is_called) {
                        self.paths.push(path.clone());
                    }
                    is_member = path == ["fn"] || path == ["."];
                    path = token.iter().map(start_of_path).collect();
                    if let Some(TokenTree::Group(group)) = token {
                        self.spell_out(group.stream());
                    }
                }
            }
            colons = 0;
        }
    }
}

fn start_of_path(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

fn is_public(visibility: &Visibility) -> bool {
    !matches!(visibility, Visibility::Inherited)
}

fn public_type(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Struct(it) => (&it.vis, &it.ident),
        Item::Enum(it) => (&it.vis, &it.ident),
        Item::Trait(it) => (&it.vis, &it.ident),
        Item::Type(it) => (&it.vis, &it.ident),
        _ => return None,
    };
    matches!(visibility, Visibility::Public(_)).then(|| name.to_string())
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}
