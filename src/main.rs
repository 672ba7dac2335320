//! The `scn` command.

fn main() -> std::process::ExitCode {
    scn::main()
}
