//! Reads the source, and works out which file each of its imports leads to.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::repository;

/// A module or an item, by its path from the crate's root.
type Path = Vec<String>;

pub struct SourceFile {
    /// Below `src`.
    pub path: String,
    /// Without comments and tests.
    pub code: String,
}

/// Every file but the tests and the two roots, by its module.
pub struct Source(pub BTreeMap<Path, SourceFile>);

impl SourceFile {
    pub fn room(&self) -> &str {
        self.path.split('/').next().unwrap()
    }
}

/// The paths that `a::{b, c::{d, e}}` stands for.
fn flattened(tree: &str) -> Vec<String> {
    let Some((head, rest)) = tree.split_once('{') else { return vec![tree.trim().into()] };
    let mut depth = 0;
    let branches = rest.rsplit_once('}').unwrap().0.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let leaves = branches.flat_map(flattened).filter(|leaf| !leaf.is_empty());
    leaves.map(|leaf| format!("{}{leaf}", head.trim())).collect()
}

/// The paths that `code` imports, each with whether it is exported again; and the rest of the code.
fn split_imports(code: &str) -> (Vec<(String, bool)>, String) {
    let (mut imports, mut rest, mut lines) = (Vec::new(), String::new(), code.lines());
    while let Some(line) = lines.next() {
        match line.trim_start().split_once("use ") {
            Some((visibility @ ("" | "pub " | "pub(super) " | "pub(crate) "), first)) => {
                let mut tree = first.to_string();
                while !tree.ends_with(';') {
                    tree += lines.next().unwrap();
                }
                imports.extend(
                    flattened(tree.trim_end_matches(';')).into_iter().map(|path| (path, !visibility.is_empty())),
                );
            }
            _ if line.contains("mod ") && line.ends_with(';') => {}
            _ => rest.extend([line, "\n"]),
        }
    }
    (imports, rest)
}

fn imported_name(import: &str) -> &str {
    import.rsplit([':', ' ']).next().unwrap()
}

impl Source {
    pub fn read() -> Self {
        let (root, mut files) = (repository("src"), BTreeMap::new());
        for entry in walkdir::WalkDir::new(&root).min_depth(2).into_iter().map(Result::unwrap) {
            let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            if !path.ends_with(".rs") || path.ends_with("tests.rs") || path.contains("/tests/") {
                continue;
            }
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let lines = text.split("mod tests {").next().unwrap().lines();
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(String::from).collect();
            files.insert(module, SourceFile { path, code });
        }
        Self(files)
    }

    /// What a path that is `written` in `module` means, unless it leads out of the crate.
    fn absolute(&self, module: &Path, written: &str) -> Option<Path> {
        let names: Path = written.split(" as ").next()?.split("::").map(String::from).collect();
        let supers = names.iter().take_while(|name| *name == "super").count();
        match names[0].as_str() {
            "crate" => Some(names[1..].to_vec()),
            "self" => Some([module, &names[1..]].concat()),
            "super" => Some([&module[..module.len() - supers], &names[supers..]].concat()),
            _ => self.0.contains_key(&[module, &names[..1]].concat()).then(|| [&module[..], &names].concat()),
        }
    }

    /// The module that defines what `path` names, after any `pub use`.
    fn home(&self, path: &Path) -> &Path {
        let file = (0..=path.len()).rev().find_map(|length| self.0.get_key_value(&path[..length]));
        let (module, file) = file.unwrap_or_else(|| panic!("{path:?} goes through the crate's root"));
        let Some(name) = path.get(module.len()) else { return module };
        let (imports, _) = split_imports(&file.code);
        let import = imports.iter().find(|(import, _)| imported_name(import) == name);
        match import.and_then(|(import, _)| self.absolute(module, import)) {
            Some(further) => self.home(&further),
            None => module,
        }
    }

    /// The other files that the file of `module` uses. To export a name again is not to use it.
    pub fn files_used_by(&self, module: &Path) -> BTreeSet<&str> {
        let (imports, rest) = split_imports(&self.0[module].code);
        let words: BTreeSet<&str> = rest.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).collect();
        let is_used = |import: &str| words.iter().any(|word| word.split(':').next() == Some(imported_name(import)));
        let imported = imports.iter().filter(|(import, is_exported)| !is_exported || is_used(import));
        let written =
            imported.map(|(import, _)| import.as_str()).chain(words.iter().copied().filter(|word| word.contains("::")));
        let homes = written.filter_map(|path| self.absolute(module, path)).map(|path| self.home(&path));
        homes.filter(|home| *home != module).map(|home| self.0[home].path.as_str()).collect()
    }
}
