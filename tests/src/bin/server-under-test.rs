//! `wingbeat-server` again: Cargo tells tests only where their own package's binaries are.

fn main() -> std::process::ExitCode {
    wingbeat_server::cli::main()
}
