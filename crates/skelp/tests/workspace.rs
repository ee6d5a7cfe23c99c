//! A workspace changes nothing in the output.

use std::fs;

use skelp::{Level, Options, Workspace};
use walkdir::WalkDir;

#[test]
fn leaves_nothing_of_one_module_for_the_next() {
    let files = WalkDir::new("../../tests").sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let modules: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect();
    assert!(modules.len() > 20);
    let workspace = Some(Workspace::default());
    for (path, level) in modules.iter().zip([Level::Full, Level::None, Level::Full, Level::Less].into_iter().cycle()) {
        let input = fs::read(path).unwrap();
        let [afresh, reusing] = [None, workspace.clone()].map(|workspace| {
            let options = Options { level, workspace, format: skelp::Format::Assembly, ..Options::default() };
            skelp::compile(&input, &options).map(|output| output.to_vec()).map_err(|error| error.to_string())
        });
        assert!(afresh == reusing, "{}", path.display());
    }
}
