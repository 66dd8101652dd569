mod strategy;

fn main() -> std::process::ExitCode {
    ryzykanci::run::<strategy::Strategy>()
}
