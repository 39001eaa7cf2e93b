//! `softraster render`: from files to one image, or to one image each.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use crate::args::RenderArgs;
use crate::common_args::CommonOptions;
use crate::input::{Input, InputKind};
use crate::model::{self, LoadedScene};
use crate::output::{Output, ProtectedPaths};
use crate::plot;
use crate::terminal::{self, Progress};

pub(crate) fn run(args: &RenderArgs) -> Result<()> {
    let (inputs, common) =
        (Input::from_paths(&args.draw.files, args.draw.format)?, args.draw.common.load()?);
    args.draw.plot.check_applicable(&inputs)?;
    args.draw.model.check_applicable(&inputs).and(args.model_output.check_applicable(&inputs))?;
    // On Unix, /dev/stdin resolves to the file that standard input is redirected from.
    let paths = inputs.iter().map(|input| input.path.as_deref().unwrap_or(Path::new("/dev/stdin")));
    let protected_paths = ProtectedPaths::new(paths.chain(args.draw.common.font.as_deref()));
    let job = RenderJob { args, common, protected_paths };
    match (&args.output, &args.out_dir) {
        (Some(output), _) => {
            job.protected_paths.check_outputs(output.path(), Vec::new)?;
            job.render_image(&inputs, output)
        }
        (_, Some(directory)) => job.render_to_directory(&inputs, directory),
        (None, None) => unreachable!("clap requires --output or --out-dir"),
    }
}

/// The settings that all images of one invocation share.
struct RenderJob<'a> {
    args: &'a RenderArgs,
    common: CommonOptions,
    protected_paths: ProtectedPaths,
}

impl RenderJob<'_> {
    fn render_image(&self, inputs: &[Input], output: &Output) -> Result<()> {
        let Self { args, common, protected_paths } = self;
        match InputKind::from_inputs(inputs)? {
            InputKind::Plot => {
                let is_format_assumed =
                    args.draw.format.is_none() && inputs.iter().any(|input| input.path.is_none());
                let image = plot::render(inputs, common, &args.draw.plot).map_err(|error| {
                    match is_format_assumed {
                        true => {
                            anyhow!("{error:#}; if it is not a table, name its kind with --format")
                        }
                        false => error,
                    }
                });
                output.write(&image?)
            }
            InputKind::Model => {
                let scene = LoadedScene::load(inputs, common, &args.draw.model)?;
                model::render_scene(&scene, &args.model_output, output, protected_paths)
            }
        }
    }

    /// Renders each input to its own file. A failure is reported and does not stop the others.
    fn render_to_directory(&self, inputs: &[Input], directory: &Path) -> Result<()> {
        let (outputs, name) = (assign_outputs(directory, inputs)?, directory.display());
        std::fs::create_dir_all(directory)
            .with_context(|| format!("{name}: cannot create this directory"))?;
        // The output of one model may have the path of another's texture.
        let read_references = |input| model::read_references(input, &self.args.draw.model);
        let collect_references = || inputs.par_iter().filter_map(read_references).collect();
        self.protected_paths
            .check_outputs(outputs.iter().filter_map(Output::path), collect_references)?;

        let progress = Progress::for_items("files", inputs.len());
        let fails = |(input, output): &(&[Input], &Output)| {
            let result = self.render_image(input, output).inspect_err(terminal::print_error);
            progress.advance(1);
            result.is_err()
        };
        // `par_bridge` starts at most one file per thread, which bounds memory.
        let failed_count = inputs.chunks(1).zip(&outputs).par_bridge().filter(fails).count();
        drop(progress);

        let total = inputs.len();
        let noun = if total == 1 { "file" } else { "files" };
        let summary = format!("drew {} of {total} {noun} into {name}", total - failed_count);
        ensure!(failed_count == 0, "{summary}; {failed_count} failed");
        terminal::print_line(summary);
        Ok(())
    }
}

/// Returns the output of each input, or an error if two would have the same name.
fn assign_outputs(directory: &Path, inputs: &[Input]) -> Result<Vec<Output>> {
    let mut inputs_by_name = HashMap::new();
    let assign = |input: &Input| {
        let Some(name) = input.path.as_deref().and_then(Path::file_name) else {
            bail!("{}: there is no file name to derive the output from; use -o", input.name);
        };
        let path = directory.join(name).with_added_extension("png");
        // Many file systems are case-insensitive.
        if let Some(other) =
            inputs_by_name.insert(name.to_string_lossy().to_lowercase(), input.name.clone())
        {
            bail!(
                "{other} and {} would both be drawn into {}; rename one, or render them separately",
                input.name,
                path.display()
            );
        }
        Ok(Output::Literal(path))
    };
    inputs.iter().map(assign).collect()
}
