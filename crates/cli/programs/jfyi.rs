fn main() -> std::process::ExitCode {
    jfyi::main(include!(concat!(env!("OUT_DIR"), "/dashboard.rs")))
}
