//! hyperfixer's flags, which `check`, `fix`, `hint` and `doctor` all take, so that they mean the same project.

use std::path::PathBuf;

use sprag_gates::{Checker, Environment, config};

use crate::context::Context;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Flags {
    /// Take only these gates, disabled or not
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Take only the gates that cost at most this much
    #[arg(long, value_name = "COST", value_parser = finite, allow_negative_numbers = true)]
    max_cost: Option<f64>,
    /// Put git's changed files in place of {changed}
    #[arg(long)]
    changed: bool,
    /// Neither reuse nor keep a pass
    #[arg(long)]
    no_cache: bool,
    /// Go on to costlier gates after a failure
    #[arg(long)]
    no_fail_fast: bool,
    /// Read this config, and take the working directory as the project's root
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Keep verdict.json in this folder
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Print no report
    #[arg(long, short)]
    pub quiet: bool,
}

impl Flags {
    pub fn open(&self, context: &Context, environment: Environment) -> sprag_gates::Result<Checker> {
        let here = context.directory.as_path();
        let root = if self.config.is_some() { here } else { config::find_root(here) };
        let out_dir = self.out_dir.as_ref().map(|folder| here.join(folder));
        let mut checker = Checker::open(root, self.config.as_deref(), out_dir.as_deref(), environment)?;
        let options = &mut checker.options;
        options.only = self.only.as_ref().map(|names| {
            names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
        });
        options.max_cost = self.max_cost;
        options.changed = self.changed;
        options.use_cache = !self.no_cache;
        options.fail_fast &= !self.no_fail_fast;
        Ok(checker)
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}
