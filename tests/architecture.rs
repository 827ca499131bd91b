//! Imports point one way: among the children of each directory in src/, they form no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type ModulePath = Vec<String>;

/// Adds each module under `directory` to `sources`, with its code and without its comments.
fn read_sources(directory: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, String>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut child = module.to_vec();
        child.extend((name != "mod").then_some(name));
        if path.is_dir() {
            read_sources(&path, &child, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim().starts_with("//"));
            sources.insert(child, code.collect());
        }
    }
}

fn split_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|identifier| !identifier.is_empty())
}

/// The absolute path of each item that `module` names through `crate::` or `super::`.
fn find_imports(module: &[String], code: &str) -> Vec<ModulePath> {
    let mut imports = Vec::new();
    let starts = code.match_indices("crate::");
    for (start, _) in starts.chain(code.match_indices("super::")) {
        let rest = &code[start..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let (prefix, rest) = rest.split_at(end.unwrap());
        let mut path = module.to_vec();
        for segment in split_identifiers(prefix) {
            match segment {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name.into()),
            }
        }
        match rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
            Some((list, _)) => imports
                .extend(split_identifiers(list).map(|name| [&path[..], &[name.into()]].concat())),
            None => imports.push(path),
        }
    }
    imports
}

/// The child module from which `parent_code` re-exports `name`, or else `name` itself.
fn resolve_child<'a>(parent_code: &'a str, name: &'a str) -> &'a str {
    let statements = parent_code.split(';').filter_map(|s| s.split_once(" use "));
    let mut paths = statements.map(|(_, path)| Vec::from_iter(split_identifiers(path)));
    let reexport = paths.find(|path| path[1..].contains(&name));
    reexport.map_or(name, |path| path[0])
}

#[test]
fn imports_have_no_cycles() {
    let mut sources = BTreeMap::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    read_sources(&root, &[], &mut sources);
    let mut edges = BTreeSet::new();
    for (module, code) in &sources {
        for import in find_imports(module, code) {
            let pairs = module.iter().zip(&import);
            let depth = pairs.take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(depth), import.get(depth)) {
                let parent = &module[..depth];
                let to = resolve_child(sources.get(parent).map_or("", String::as_str), to);
                let [from, to] = [from, to].map(|name| format!("{}::{name}", parent.join("::")));
                edges.extend((from != to).then_some((from, to)));
            }
        }
    }
    assert!(edges.contains(&("::state".into(), "::core".into())));
    assert!(edges.contains(&("state::fit".into(), "state::document".into())));
    // An edge from a source or into a sink is on no cycle. Remove those until none is left.
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let edge_count = edges.len();
        edges.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if edges.len() == edge_count {
            break;
        }
    }
    assert!(edges.is_empty(), "imports in a cycle: {edges:#?}");
}
