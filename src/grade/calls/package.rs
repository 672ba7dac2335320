//! The Python side, which is carried inside the binary.

use super::marshal::Python;

/// Python reads this from its standard input, and runs it.
pub const BOOT: &str = include_str!("python/boot.py");

const MODULES: [(&str, &str); 17] = [
    ("scn", include_str!("python/scn/__init__.py")),
    ("scn.aima", include_str!("python/scn/aima.py")),
    ("scn.channel", include_str!("python/scn/channel.py")),
    ("scn.cs188", include_str!("python/scn/cs188.py")),
    ("scn.cs221", include_str!("python/scn/cs221.py")),
    ("scn.failures", include_str!("python/scn/failures.py")),
    ("scn.graphs", include_str!("python/scn/graphs.py")),
    ("scn.imports", include_str!("python/scn/imports.py")),
    ("scn.mit6034", include_str!("python/scn/mit6034.py")),
    ("scn.networkx", include_str!("python/scn/networkx.py")),
    ("scn.notebook", include_str!("python/scn/notebook.py")),
    ("scn.plain", include_str!("python/scn/plain.py")),
    ("scn.questions", include_str!("python/scn/questions.py")),
    ("scn.returned", include_str!("python/scn/returned.py")),
    ("scn.runner", include_str!("python/scn/runner.py")),
    ("scn.values", include_str!("python/scn/values.py")),
    ("scn.world", include_str!("python/scn/world.py")),
];

/// What follows the interpreter in the command. It leaves no `__pycache__` in a student's folder.
pub fn python_arguments() -> [String; 3] {
    ["-B".into(), "-c".into(), format!("import sys;exec(sys.stdin.buffer.read({}))", BOOT.len())]
}

/// Each module's name, with its source.
pub fn sources() -> Python {
    Python::list(MODULES.map(|(name, source)| Python::Tuple(vec![name.into(), source.into()])))
}
