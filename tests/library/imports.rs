//! Imports go one way, between the folders of src/ and between the floors of src/search/.

use std::fs;
use std::path::{Path, PathBuf};

/// The lowest first. A module may import only from those before it.
const FOLDERS: &str = "sync disk progress units puzzle search solve dataset check runner program store run jobs report cli internals";
const FLOORS: &str = "meter goals solver kernel heuristic algorithms census session setup registry fastest";

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|end| end == "rs")).collect()
}

/// The modules that lead to a file: `search`, `meter` for src/search/meter/mod.rs.
fn module_of(file: &Path) -> Vec<String> {
    let path = file.strip_prefix("src").unwrap().with_extension("");
    path.iter().map(|name| name.display().to_string()).filter(|name| name != "mod").collect()
}

/// The paths in a module's code that begin with `crate` or `super`, from the crate's root and up to any brace.
fn imports(module: &[String], text: &str) -> Vec<Vec<String>> {
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = before_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut imports = Vec::new();
    for word in code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')) {
        if !word.starts_with("crate::") && !word.starts_with("super::") {
            continue;
        }
        let mut path = module.to_vec();
        for name in word.split("::") {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                _ => path.push(name.to_owned()),
            }
        }
        imports.push(path);
    }
    imports
}

/// The imports that do not go downwards among the `children` of a module. One through the parent's own
/// re-exports is among them, since it could lead anywhere.
fn wrong_imports(parent: &[&str], children: &str) -> Vec<String> {
    let height = |name: &String| children.split(' ').position(|child| child == name);
    let is_inside = |path: &[String]| path.len() > parent.len() && path[..parent.len()] == *parent;
    let mut wrong = Vec::new();
    for file in files_in(Path::new("src")) {
        let module = module_of(&file);
        if !is_inside(&module) || module == ["lib"] || module == ["main"] {
            continue;
        }
        let own = height(&module[parent.len()]).unwrap_or_else(|| panic!("{} has no place", file.display()));
        for import in imports(&module, &fs::read_to_string(&file).unwrap()) {
            if is_inside(&import) && height(&import[parent.len()]).is_none_or(|other| other > own) {
                wrong.push(format!("{} imports {}", file.display(), import.join("::")));
            }
        }
    }
    wrong
}

#[test]
fn the_folders_import_one_way() {
    assert_eq!(wrong_imports(&[], FOLDERS), [""; 0]);
}

#[test]
fn the_floors_of_search_import_one_way() {
    assert_eq!(wrong_imports(&["search"], FLOORS), [""; 0]);
}

#[test]
fn an_import_that_goes_upwards_is_found() {
    let wrong = wrong_imports(&["search"], &FLOORS.replace("kernel heuristic", "heuristic kernel"));
    assert!(wrong.iter().any(|line| line.ends_with("slide.rs imports search::kernel::step::")), "{wrong:?}");
}
