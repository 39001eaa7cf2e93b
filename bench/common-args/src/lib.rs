//! Command-line arguments common to the library and command benchmarks.

#[derive(clap::Args)]
pub struct CommonArgs {
    /// Run only the rows whose names contain one of these comma-separated substrings
    #[arg(default_value = "", hide_default_value = true)]
    pub filter: String,
    /// Random seed for the inputs
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Exit with 1 if a row misses its target
    #[arg(long)]
    pub check: bool,
}

impl CommonArgs {
    pub fn matches_filter(&self, row_name: &str) -> bool {
        self.filter.split(',').any(|substring| row_name.contains(substring))
    }
}
