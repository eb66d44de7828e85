fn main() -> std::process::ExitCode {
    cli::main(cli::start_window_program, include!(concat!(env!("OUT_DIR"), "/views.rs")))
}
