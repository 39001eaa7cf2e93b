//! Prints the image hash report.

fn main() {
    print!("{}", platforms::build_report());
}
